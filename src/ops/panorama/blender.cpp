// The Blender's passes over pixels.
#include "ops/panorama/blender.hpp"

#include <cmath>

#include "base/sample_types.hpp"
#include "graph/node.hpp"
#include "ops/panorama/draw_owners.cl.hpp"
#include "ops/panorama/layer_pixels.cl.hpp"
#include "ops/panorama/paste.cl.hpp"
#include "ops/panorama/survey.cl.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::panorama {
namespace {

using graph::Int2;
using graph::size_of;

// A pixel's channels fill a vector, so work-items take one pixel at a time.
graph::Spans single_pixels(const runtime::Device& device) {
  return {device.schedule(), 1};
}

// A work-item for each of `items`, which take 2^bits pixels. A CPU's strips are counted in pixels.
runtime::Grid cell_grid(const runtime::Device& device, const Shape& items, int bits) {
  if (device.schedule() == Schedule::cpu)
    return graph::strip_grid(device, {items.width << bits, items.height});
  return graph::span_grid(device, single_pixels(device), items);
}

runtime::Program start_layer_program(const runtime::Device& device, std::string_view kernel,
                                     const Shape& layer) {
  runtime::Program program = graph::start_program(device, kernel, single_pixels(device));
  program.define("PIXEL", graph::cl_type(layer.type))
      .define("CHANNELS", layer.channels)
      .define("OPAQUE", static_cast<int>(white_of(layer.type)))
      .add(kernels::layer_pixels);
  return program;
}

// `corner` is where the rows start in the cells.
void add_to_cells(runtime::Device& device, const graph::Surface& rows, Int2 corner, int bits,
                  const graph::Surface& sums) {
  device.launch(start_layer_program(device, "survey", rows.shape).add(kernels::survey),
                cell_grid(device, sums.shape, 2 * bits),
                runtime::Arguments(rows, size_of(rows.shape), corner, bits, size_of(sums.shape), sums));
}

}  // namespace

float white_of(Sample type) {
  return static_cast<float>(facts_of(type).highest);
}

void Blender::survey_narrow_overlaps(const LayerRows& rows) {
  const Rect& area = layout_.areas[rows.layer];
  const Rect place{area.x, area.y + rows.top, area.width, rows.pixels.height()};
  narrow_->take_pixels(ranks_[rows.layer], place, [&](const Rect& part) {
    const Shape shape{part.width, part.height, 4, Sample::f32};
    const graph::Task read = [shape](runtime::Device& device, std::span<const graph::Surface> inputs) {
      graph::Surface pixels = graph::allocate_zeroed(device, shape);
      add_to_cells(device, inputs[0], {}, 0, pixels);
      return pixels;
    };
    const Image pixels = crop(rows.pixels, {part.x - place.x, part.y - place.y, part.width, part.height});
    return graph::make_image("survey", shape, read, {pixels});
  });
}

void Blender::survey(const LayerRows& rows) {
  if (narrow_) return survey_narrow_overlaps(rows);
  const Rect& area = layout_.areas[rows.layer];
  const Rect all = cells_under(area, bits_);
  const Shape shape{all.width, all.height, 4, Sample::f32};
  const Rect place{area.x, area.y + rows.top, area.width, rows.pixels.height()};
  const Rect cells = cells_under(place, bits_);
  // The one launch adds to the sums so far where they are. Nothing else reads those.
  const graph::Task add_rows = [=, bits = bits_](runtime::Device& device,
                                                 std::span<const graph::Surface> inputs) {
    graph::Surface whole = inputs.size() > 1 ? inputs[1] : graph::allocate_zeroed(device, shape);
    const graph::Surface sums = whole.view({0, cells.y - all.y, cells.width, cells.height});
    add_to_cells(device, inputs[0], {place.x - (cells.x << bits), place.y - (cells.y << bits)}, bits, sums);
    return whole;
  };
  std::vector inputs{rows.pixels};
  if (rows.top > 0) inputs.push_back(sums_.value());
  sums_ = graph::make_image("survey", shape, add_rows, inputs);
  // At once, so that the rows need not be kept.
  sums_->evaluate();
  if (rows.top + place.height < area.height) return;
  surveys_[rows.layer] = read_sums(all);
  sums_ = {};
}

Survey Blender::read_sums(const Rect& area) const {
  const Download download(sums_.value());
  const PixelView sums = download.pixels();
  const auto side = [&](int cell, int pixels) { return std::min(1 << bits_, pixels - (cell << bits_)); };
  Survey cells({area, grid().period});
  cells.window.share_each([&](int x, int y, std::size_t at) {
    const float* sum = sums.row<float>(y - area.y) + 4 * (x - area.x);
    if (sum[3] == 0) return;
    const auto whole = static_cast<float>(side(x, layout_.shape.width) * side(y, layout_.shape.height));
    cells.values[at].cover = Cover::part;
    if (sum[3] == whole && std::isfinite(sum[0] + sum[1] + sum[2]))
      cells.values[at] = {{sum[0] / whole, sum[1] / whole, sum[2] / whole}, Cover::whole};
  });
  return cells;
}

Image Blender::render(int top, int height, std::vector<LayerRows> parts) const {
  std::ranges::sort(parts, {}, [&](const LayerRows& rows) { return ranks_[rows.layer]; });
  const Shape shape = with_size(layout_.shape, layout_.shape.width, height);
  std::vector<Image> inputs;
  inputs.reserve(parts.size());
  for (const LayerRows& rows : parts) inputs.push_back(rows.pixels);
  const graph::Task paste_all = [&](runtime::Device& device, std::span<const graph::Surface> surfaces) {
    graph::Surface tile = graph::allocate_zeroed(device, shape);
    for (std::size_t i = 0; i < parts.size(); ++i)
      paste(parts[i].layer, parts[i].top, surfaces[i], top, tile);
    return tile;
  };
  const Image tile = graph::make_image(context_.runtime(), "paste", shape, paste_all, inputs);
  // At once, since the task refers to this blender.
  tile.evaluate();
  return tile.with_metadata(layout_.metadata);
}

void Blender::paste(int layer, int first_row, const graph::Surface& pixels, int top,
                    const graph::Surface& tile) const {
  const Shape& result = layout_.shape;
  const Int2 last{(result.width - 1) >> bits_, (result.height - 1) >> bits_};
  const std::array last_step{1.0F / static_cast<float>(result.width - (last[0] << bits_)),
                             1.0F / static_cast<float>(result.height - (last[1] << bits_))};

  const Rect held{layout_.areas[layer].x, layout_.areas[layer].y + first_row, pixels.shape.width,
                  pixels.shape.height};
  const Rect place = shared_area(held, {0, top, result.width, tile.shape.height});
  if (!has_area(place)) return;
  const graph::Surface rows = pixels.view({0, place.y - held.y, place.width, place.height});
  runtime::Program program = start_layer_program(device(), "paste", rows.shape);
  program.define("RESULT", graph::cl_type(result.type))
      .define("RESULT_CHANNELS", result.channels)
      .define("LOGARITHMIC", is_float(layout_.type) ? 1 : 0);
  if (!is_float(result.type)) program.define("RESULT_MAX", static_cast<int>(white_of(result.type)));
  const Shape runs{cells_under(place, bits_).width, place.height};
  const Colour& gain = gains_[ranks_[layer]];
  device().launch(
      program.add(kernels::paste), cell_grid(device(), runs, bits_),
      runtime::Arguments(rows, place.width, size_of(runs), Int2{place.x, place.y}, fields_[ranks_[layer]],
                         bits_, last, last_step, std::array{gain[0], gain[1], gain[2], 1.0F},
                         options_.match_exposure ? clipping_knee : 0.0F, knee_,
                         white_of(result.type) / white_of(layout_.type),
                         tile.view({place.x, place.y - top, place.width, place.height})));
}

Image Blender::draw_owners(const Rect& area, std::span<const std::uint8_t> palette, int channels) {
  if (!owners_on_device_)
    owners_on_device_ = runtime::copy_to_device(device(), std::as_bytes(std::span(owners_.values)));
  std::vector<std::uint8_t> by_rank(palette.begin(), palette.end());
  for (std::size_t layer = 0; layer < ranks_.size(); ++layer)
    std::copy_n(&palette[(layer + 1) * channels], channels, &by_rank[(ranks_[layer] + 1) * channels]);

  const Shape shape{area.width, area.height, channels};
  const runtime::Arguments arguments(
      owners_on_device_, owners_.window.area.width, bits_, Int2{area.x, area.y},
      runtime::copy_to_device(device(), std::as_bytes(std::span(by_rank))), channels, size_of(shape));
  const graph::Task draw = [shape, arguments](runtime::Device& device, std::span<const graph::Surface>) {
    graph::Surface picture = graph::allocate(device, shape);
    device.launch(
        graph::start_program(device, "draw_owners", single_pixels(device)).add(kernels::draw_owners),
        graph::span_grid(device, single_pixels(device), shape), runtime::Arguments(arguments, picture));
    return picture;
  };
  return graph::make_image(context_.runtime(), "draw_owners", shape, draw);
}

}  // namespace pixkiln::panorama
