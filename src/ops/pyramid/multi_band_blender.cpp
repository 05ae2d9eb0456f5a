#include <fmt/format.h>

#include <bit>
#include <utility>

#include "base/layout.hpp"
#include "ops/pyramid/bands.hpp"
#include "ops/pyramid/filters.hpp"
#include "pixkiln/blend.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using Surfaces = std::span<const graph::Surface>;

const pyramid::Bands& bands_of(const graph::Surface& coarser) {
  return *static_cast<const pyramid::Bands*>(coarser.attachment.get());
}

void check_feed(const Image& image, const Image& mask, Point corner, const Rect& area) {
  if (image.channels() != 3 || (image.type() != Sample::u8 && image.type() != Sample::i16)) {
    throw ArgumentError(fmt::format("feed: the image must be u8 or i16 with 3 channels, and is {}",
                                    to_string(image.shape())));
  }
  if (const Shape wanted = with_samples(image.shape(), 1, Sample::u8); mask.shape() != wanted) {
    throw ArgumentError(
        fmt::format("feed: the mask must be {}, and is {}", to_string(wanted), to_string(mask.shape())));
  }
  const std::int64_t x = std::int64_t{corner.x} - area.x;
  const std::int64_t y = std::int64_t{corner.y} - area.y;
  if (x < 0 || y < 0 || x + image.width() > area.width || y + image.height() > area.height) {
    throw ArgumentError(fmt::format("feed: {}x{} at {},{} does not lie inside the prepared {}x{} at {},{}",
                                    image.width(), image.height(), corner.x, corner.y, area.width,
                                    area.height, area.x, area.y));
  }
}

}  // namespace

struct MultiBandBlender::Canvas {
  Rect area;
  int bands = 0;
  Sample weight = Sample::f32;
  /// Each layer's image, and then its mask.
  std::vector<Image> fed{};
  std::vector<Point> corners{};

  // In whole pixels of the coarsest level.
  [[nodiscard]] Rect padded(int band) const {
    return {0, 0, round_up(area.width, 1 << bands) >> band, round_up(area.height, 1 << bands) >> band};
  }

  // The layers' pyramids, and all levels of the result but the finest. Gives the finest of those, if there is
  // one, with the Bands attached.
  [[nodiscard]] graph::Surface blend_coarse_levels(runtime::Device& device, Surfaces inputs) const {
    std::vector<pyramid::LayerPyramid> layers;
    for (const Point& corner : corners) {
      const Surfaces layer = inputs.subspan(2 * layers.size(), 2);
      layers.push_back(pyramid::allocate_pyramid(
          device, layer[0], layer[1], {corner.x - area.x, corner.y - area.y}, padded(0), bands, weight));
    }
    std::vector<Rect> levels{{0, 0, area.width, area.height}};
    for (int band = 1; band <= bands; ++band) levels.push_back(padded(band));
    const auto all = std::make_shared<pyramid::Bands>(
        pyramid::Bands{std::make_shared<pyramid::LayerTable>(device, std::move(layers), levels),
                       inputs.empty() ? Sample::u8 : inputs[0].shape.type, weight, bands});
    pyramid::reduce_layers(device, *all);

    graph::Surface coarser{all->table->buffer(), {}};
    for (int band = bands; band > 0; --band) {
      graph::Surface level = graph::allocate(
          device, {levels[band].width, levels[band].height, 3, Sample::i16}, graph::Packing::planar);
      pyramid::gather_band(device, *all, band, coarser, graph::Sink(level, pyramid::layer_spans(device)));
      coarser = std::move(level);
    }
    coarser.attachment = all;
    return coarser;
  }
};

MultiBandBlender::MultiBandBlender(const MultiBandOptions& options) : options_(options) {
  pyramid::check_bands("MultiBandBlender", options.bands);
}

MultiBandBlender::MultiBandBlender(MultiBandBlender&&) noexcept = default;
MultiBandBlender& MultiBandBlender::operator=(MultiBandBlender&&) noexcept = default;
MultiBandBlender::~MultiBandBlender() = default;

void MultiBandBlender::prepare(const Rect& area) {
  check_size(area.width, area.height);
  const auto most_bands = static_cast<int>(std::bit_width<unsigned>(std::max(area.width, area.height) - 1));
  canvas_ =
      std::make_unique<Canvas>(Canvas{area, std::min(options_.bands, most_bands),
                                      options_.weights == BlendWeights::f32 ? Sample::f32 : Sample::i16});
}

void MultiBandBlender::feed(const Image& image, const Image& mask, Point corner) {
  if (!canvas_) throw ArgumentError("feed: call prepare first");
  check_feed(image, mask, corner, canvas_->area);
  graph::require_device("feed", graph::device_of(canvas_->fed.empty() ? image : canvas_->fed.front()),
                        {image, mask});
  canvas_->fed.insert(canvas_->fed.end(), {graph::with_slack(image), graph::with_slack(mask)});
  canvas_->corners.push_back(corner);
}

Blended MultiBandBlender::blend() {
  if (!canvas_) throw ArgumentError("blend: call prepare first");
  const std::shared_ptr<Canvas> canvas = std::move(canvas_);
  check_size(canvas->padded(0).width, canvas->padded(0).height);
  std::vector<Image> fed = std::exchange(canvas->fed, {});
  if (std::ranges::count(fed, Sample::i16, &Image::type) > 0) {
    for (std::size_t i = 0; i < fed.size(); i += 2) fed[i] = convert(fed[i], {.to = Sample::i16});
  }
  const runtime::DevicePtr device = fed.empty() ? Context::standard().runtime() : fed.front().node()->device;
  const Rect& area = canvas->area;
  const graph::Task coarse_levels = [canvas](runtime::Device& on, Surfaces inputs) {
    return canvas->blend_coarse_levels(on, inputs);
  };
  const Image coarser = graph::make_image(device, "blend", {1, 1}, coarse_levels, fed)
                            .with_metadata({.position = Point{area.x, area.y}});

  // The finest level has a launch of its own, which the steps after it join, such as a conversion to u8.
  const graph::Spans spans = pyramid::layer_spans(*device);
  const graph::Producer pixels{spans,
                               [](runtime::Device& on, Surfaces inputs, const graph::Sink& sink) {
                                 pyramid::gather_band(on, bands_of(inputs[0]), 0, inputs[0], sink);
                               },
                               pyramid::gathering_argument_bytes};
  const graph::Producer mask{{spans.schedule, widest_span, spans.most_items},
                             [](runtime::Device& on, Surfaces inputs, const graph::Sink& sink) {
                               pyramid::gather_mask(on, bands_of(inputs[0]), sink);
                             },
                             pyramid::gathering_argument_bytes};
  return {graph::make_image("blend", {area.width, area.height, 3, Sample::i16}, pixels, {coarser}),
          graph::make_image("blend", {area.width, area.height}, mask, {coarser})};
}

}  // namespace pixkiln
