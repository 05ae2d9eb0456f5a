// The Blender's passes over pixels.
#include "ops/panorama/blender.hpp"

#include <cmath>

#include "graph/node.hpp"
#include "ops/panorama/draw_owners.cl.hpp"
#include "ops/panorama/layer_pixels.cl.hpp"
#include "ops/panorama/paste.cl.hpp"
#include "ops/panorama/survey.cl.hpp"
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

}  // namespace

float white_of(Sample type) {
  if (type == Sample::f32) return 1;
  return type == Sample::u8 ? 255 : 65535;
}

void Blender::survey(const LayerRows& rows) {
  const Rect& area = layout_.areas[rows.layer];
  const Rect all = cells_under(area, bits_);
  if (rows.top == 0) sums_ = graph::allocate_zeroed(device(), {all.width, all.height, 4, Sample::f32});

  const Rect place{area.x, area.y + rows.top, area.width, rows.pixels.height()};
  const Rect cells = cells_under(place, bits_);
  const graph::Surface sums = sums_.view({0, cells.y - all.y, cells.width, cells.height});
  const runtime::Grid grid = cell_grid(device(), sums.shape, 2 * bits_);
  device().launch(start_layer_program(device(), "survey", rows.pixels.shape()).add(kernels::survey), grid,
                  runtime::Arguments(graph::evaluate(rows.pixels), size_of(rows.pixels.shape()),
                                     Int2{place.x - (cells.x << bits_), place.y - (cells.y << bits_)}, bits_,
                                     size_of(sums.shape), sums));
  if (rows.top + place.height < area.height) return;
  surveys_[rows.layer] = read_sums(all);
  sums_ = {};
}

Survey Blender::read_sums(const Rect& area) const {
  const Download download(graph::from_surface(context_.runtime(), sums_));
  const PixelView sums = download.pixels();
  const auto side = [&](int cell, int pixels) { return std::min(1 << bits_, pixels - (cell << bits_)); };
  Survey cells({area, grid().period});
  cells.window.for_each([&](int x, int y, std::size_t at) {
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
  const Shape& result = layout_.shape;
  const graph::Surface tile = graph::allocate_zeroed(device(), with_size(result, result.width, height));
  const Int2 last{(result.width - 1) >> bits_, (result.height - 1) >> bits_};
  const std::array last_step{1.0F / static_cast<float>(result.width - (last[0] << bits_)),
                             1.0F / static_cast<float>(result.height - (last[1] << bits_))};

  std::ranges::sort(parts, {}, [&](const LayerRows& rows) { return ranks_[rows.layer]; });
  for (const auto& [layer, first_row, pixels] : parts) {
    const Rect held{layout_.areas[layer].x, layout_.areas[layer].y + first_row, pixels.width(),
                    pixels.height()};
    const Rect place = shared_area(held, {0, top, result.width, height});
    if (!has_area(place)) continue;
    const graph::Surface rows =
        graph::evaluate(pixels).view({0, place.y - held.y, place.width, place.height});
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
                           bits_, last, last_step, std::array{gain[0], gain[1], gain[2], 1.0F}, knee_,
                           white_of(result.type) / white_of(layout_.type),
                           tile.view({place.x, place.y - top, place.width, place.height})));
  }
  return graph::from_surface(context_.runtime(), tile, layout_.metadata);
}

Image Blender::draw_owners(const Rect& area, std::span<const std::uint8_t> palette, int channels) {
  if (!owners_on_device_)
    owners_on_device_ = runtime::copy_to_device(device(), std::as_bytes(std::span(owners_.values)));
  std::vector<std::uint8_t> by_rank(palette.begin(), palette.end());
  for (std::size_t layer = 0; layer < ranks_.size(); ++layer)
    std::copy_n(&palette[(layer + 1) * channels], channels, &by_rank[(ranks_[layer] + 1) * channels]);

  const graph::Surface picture = graph::allocate(device(), {area.width, area.height, channels});
  device().launch(
      graph::start_program(device(), "draw_owners", single_pixels(device())).add(kernels::draw_owners),
      graph::span_grid(device(), single_pixels(device()), picture.shape),
      runtime::Arguments(owners_on_device_, owners_.window.area.width, bits_, Int2{area.x, area.y},
                         runtime::copy_to_device(device(), std::as_bytes(std::span(by_rank))), channels,
                         size_of(picture.shape), picture));
  return graph::from_surface(context_.runtime(), picture);
}

}  // namespace pixkiln::panorama
