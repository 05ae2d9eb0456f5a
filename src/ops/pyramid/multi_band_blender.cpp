#include <fmt/format.h>

#include <bit>

#include "base/layout.hpp"
#include "ops/pyramid/bands.hpp"
#include "ops/pyramid/filters.hpp"
#include "pixkiln/blend.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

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
  struct Fed {
    Image image;
    Image mask;
    Point corner;
  };

  Rect area;
  int bands = 0;
  Sample weight = Sample::f32;
  std::vector<Fed> fed{};

  // In whole pixels of the coarsest level.
  [[nodiscard]] Rect padded(int band) const {
    return {0, 0, round_up(area.width, 1 << bands) >> band, round_up(area.height, 1 << bands) >> band};
  }

  [[nodiscard]] pyramid::Bands plan(runtime::Device& device) const {
    check_size(padded(0).width, padded(0).height);
    const bool all_bytes =
        std::ranges::all_of(fed, [](const Fed& each) { return each.image.type() == Sample::u8; });
    const Sample pixel = all_bytes ? Sample::u8 : Sample::i16;
    std::vector<pyramid::LayerPyramid> layers;
    for (const auto& [image, mask, corner] : fed) {
      layers.push_back(pyramid::allocate_pyramid(
          device, graph::evaluate(convert(image, {.to = pixel})), graph::evaluate(mask),
          {corner.x - area.x, corner.y - area.y}, padded(0), bands, weight));
    }
    std::vector<Rect> levels{{0, 0, area.width, area.height}};
    for (int band = 1; band <= bands; ++band) levels.push_back(padded(band));
    return {std::make_shared<pyramid::LayerTable>(device, std::move(layers), levels), pixel, weight, bands};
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
  graph::require_device("feed", graph::device_of(canvas_->fed.empty() ? image : canvas_->fed.front().image),
                        {image, mask});
  canvas_->fed.push_back({graph::with_slack(image), graph::with_slack(mask), corner});
}

Blended MultiBandBlender::blend() {
  if (!canvas_) throw ArgumentError("blend: call prepare first");
  const std::unique_ptr<Canvas> canvas = std::move(canvas_);
  const runtime::DevicePtr device =
      canvas->fed.empty() ? Context::standard().runtime() : canvas->fed.front().image.node()->device;
  const pyramid::Bands bands = canvas->plan(*device);
  pyramid::reduce_layers(*device, bands);

  const graph::Spans spans = pyramid::layer_spans(*device);
  std::optional<graph::Surface> coarser;
  for (int band = bands.count; band > 0; --band) {
    const Rect size = canvas->padded(band);
    graph::Surface level =
        graph::allocate(*device, {size.width, size.height, 3, Sample::i16}, graph::Packing::planar);
    pyramid::gather_band(*device, bands, band, coarser, graph::Sink(level, spans));
    coarser = std::move(level);
  }

  // The finest level stays lazy, so that steps after it, such as a conversion to u8, join its launch.
  using Inputs = std::span<const graph::Surface>;
  const graph::Producer pixels{spans,
                               [bands, coarser](runtime::Device& on, Inputs, const graph::Sink& sink) {
                                 pyramid::gather_band(on, bands, 0, coarser, sink);
                               },
                               pyramid::gathering_argument_bytes};
  const graph::Producer mask{{spans.schedule, widest_span, spans.most_items},
                             [bands](runtime::Device& on, Inputs, const graph::Sink& sink) {
                               pyramid::gather_mask(on, bands, sink);
                             },
                             pyramid::gathering_argument_bytes};
  const Rect& area = canvas->area;
  const Image table =
      graph::from_surface(device, {bands.table->buffer(), {1, 1}}, {.position = Point{area.x, area.y}});
  return {graph::make_image("blend", {area.width, area.height, 3, Sample::i16}, pixels, {table}),
          graph::make_image("blend", {area.width, area.height}, mask, {table})};
}

}  // namespace pixkiln
