#include <fmt/core.h>

#include <bit>
#include <utility>

#include "base/areas.hpp"
#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/pyramid/coverage.cl.hpp"
#include "ops/pyramid/extend.cl.hpp"
#include "ops/pyramid/levels.hpp"
#include "ops/pyramid/placed.cl.hpp"
#include "ops/pyramid/weighing.cl.hpp"
#include "pixkiln/blend.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

using graph::Surface;
using pyramid::Accumulator;

// An image and its weights at one level.
struct Level {
  Surface planes;
  Surface weights;
};

Level extend(runtime::Device& device, const Surface& image, const Surface& mask, Sample weight, Point corner,
             const Rect& span) {
  const Shape shape = with_size(image.shape, span.width, span.height);
  Level level{graph::allocate(device, shape, graph::Packing::planar),
              graph::allocate(device, with_samples(shape, 1, weight))};
  const graph::Spans spans = pyramid::level_spans(device);
  runtime::Program program = graph::start_program(device, "extend", spans);
  program.define("PIXEL", graph::cl_type(shape.type))
      .define("CHANNELS", shape.channels)
      .define("WEIGHT", graph::cl_type(weight))
      .define("WEIGHT_IS_FLOAT", is_float(weight) ? 1 : 0);
  graph::add_loader(program, "load_pixels", graph::Access(image, spans).anywhere());
  graph::add_loader(program, "load_mask", graph::Access(mask, spans).anywhere());
  device.launch(program.add(kernels::placed).add(kernels::extend), graph::span_grid(device, spans, shape),
                runtime::Arguments(image, mask, graph::size_of(image.shape),
                                   graph::Int2{corner.x - span.x, corner.y - span.y}, graph::size_of(shape),
                                   level.planes, level.weights));
  return level;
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

Rect at_band(const Rect& area, int band) {
  return {area.x >> band, area.y >> band, area.width >> band, area.height >> band};
}

// Takes `span` out of the rectangles, and returns the parts of them that it covered.
std::vector<Rect> cut_out(const Rect& span, std::vector<Rect>& rectangles) {
  std::vector<Rect> covered;
  for (const Rect& whole : std::exchange(rectangles, {})) {
    const Rect part = shared_area(whole, span);
    if (!has_area(part)) {
      rectangles.push_back(whole);
      continue;
    }
    covered.push_back(part);
    const int right = part.x + part.width;
    const int bottom = part.y + part.height;
    for (const Rect& rest : {Rect{whole.x, whole.y, whole.width, part.y - whole.y},
                             Rect{whole.x, bottom, whole.width, whole.y + whole.height - bottom},
                             Rect{whole.x, part.y, part.x - whole.x, part.height},
                             Rect{right, part.y, whole.x + whole.width - right, part.height}}) {
      if (has_area(rest)) rectangles.push_back(rest);
    }
  }
  return covered;
}

}  // namespace

struct MultiBandBlender::Canvas {
  Rect area;
  int bands = 0;
  Sample weight = Sample::f32;
  // Those of the first image.
  runtime::DevicePtr device{};
  std::vector<Accumulator> levels{};
  // What no image has reached yet. Zeroing it all first would take a fifth of the time.
  std::vector<Rect> blank{};

  [[nodiscard]] int unit() const { return 1 << bands; }

  void open(const runtime::DevicePtr& on) {
    Shape shape{round_up(area.width, unit()), round_up(area.height, unit()), 3, Sample::i16};
    check_shape(shape);
    blank = {{0, 0, shape.width, shape.height}};
    std::vector<Accumulator> made;
    for (int level = 0; level <= bands; ++level, shape = pyramid::halved(shape)) {
      made.push_back(Accumulator::make(*on, shape, weight));
    }
    levels = std::move(made);
    device = on;
  }

  void clear(const std::vector<Rect>& parts) const {
    for (const Rect& part : parts) {
      for (int band = 0; band <= bands; ++band)
        pyramid::clear(*device, levels[band].view(at_band(part, band)));
    }
  }

  // Clears what is blank of the span, but for its largest rectangle. Returns where that lies in it.
  Rect claim(const Rect& span) {
    std::vector<Rect> parts = cut_out(span, blank);
    if (parts.empty()) return {};
    std::ranges::sort(parts, {}, [](const Rect& part) { return std::int64_t{part.width} * part.height; });
    const Rect largest = parts.back();
    parts.pop_back();
    clear(parts);
    return {largest.x - span.x, largest.y - span.y, largest.width, largest.height};
  }

  // The part of the canvas that an image's weights can reach, in whole pixels of the coarsest level.
  [[nodiscard]] Rect span_around(const Rect& image) const {
    const Shape& padded = levels.front().sums.shape;
    const int reach = 3 * unit();
    const int x = round_down(std::max(image.x - reach, 0), unit());
    const int y = round_down(std::max(image.y - reach, 0), unit());
    return {x, y, round_up(std::min(image.x + image.width + reach, padded.width), unit()) - x,
            round_up(std::min(image.y + image.height + reach, padded.height), unit()) - y};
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
  if (!canvas_->device) canvas_->open(image.node()->device);
  graph::require_device("feed", *canvas_->device, {image, mask});
  runtime::Device& device = *canvas_->device;

  corner = {corner.x - canvas_->area.x, corner.y - canvas_->area.y};
  const Rect span = canvas_->span_around({corner.x, corner.y, image.width(), image.height()});
  Level level = extend(device, graph::evaluate(image), graph::evaluate(mask), canvas_->weight, corner, span);
  const Rect blank = canvas_->claim(span);
  for (int band = 0; band <= canvas_->bands; ++band) {
    const Accumulator into = canvas_->levels[band].view(at_band(span, band));
    if (band == canvas_->bands)
      return pyramid::accumulate(device, level.planes, std::nullopt, level.weights, into,
                                 at_band(blank, band));
    Level coarser{pyramid::reduce(device, level.planes), pyramid::reduce(device, level.weights)};
    pyramid::accumulate(device, level.planes, coarser.planes, level.weights, into, at_band(blank, band));
    level = std::move(coarser);
  }
}

Blended MultiBandBlender::blend() {
  if (!canvas_) throw ArgumentError("blend: call prepare first");
  const std::unique_ptr<Canvas> canvas = std::move(canvas_);
  if (!canvas->device) canvas->open(Context::standard().runtime());
  runtime::Device& device = *canvas->device;

  canvas->clear(canvas->blank);
  std::optional<Surface> coarser;
  for (int band = canvas->bands; band > 0; --band)
    coarser = pyramid::collapse(device, canvas->levels[band], coarser);

  // The finest level stays lazy, so that steps after it, such as a conversion to u8, join its launch.
  const Accumulator finest = canvas->levels[0].view({0, 0, canvas->area.width, canvas->area.height});
  const Image totals =
      graph::from_surface(canvas->device, finest.totals, {.position = Point{canvas->area.x, canvas->area.y}});
  const auto launch = [finest, coarser](runtime::Device& on, std::span<const Surface>,
                                        const graph::Sink& sink) {
    pyramid::collapse(on, finest, coarser, pyramid::Uncovered::zeroed, sink);
  };
  static const std::string coverage = std::string(kernels::weighing).append(kernels::coverage);
  return {
      graph::make_image("blend", finest.sums.shape, graph::Producer{pyramid::level_spans(device), launch},
                        {totals}),
      graph::make_image("blend", with_samples(totals.shape(), 1, Sample::u8),
                        graph::Step{coverage, pyramid::weighing_macros(device, canvas->weight)}, {totals})};
}

}  // namespace pixkiln
