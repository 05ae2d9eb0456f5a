#include <bit>
#include <cmath>

#include "base/layout.hpp"
#include "ops/canvas/borders.hpp"
#include "ops/filter/canny_ridges.cl.hpp"
#include "ops/filter/canny_slopes.cl.hpp"
#include "ops/shapes/flood.hpp"
#include "pixkiln/filter.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

struct Slopes {
  /// In the terms of canny_slopes.cl.
  bool in_shorts;
  bool squared;

  /// What a slope must pass for its length to pass this.
  [[nodiscard]] int limit(double length) const {
    constexpr double longest_in_bytes = 8 * 255;
    if (in_shorts) return 4 * static_cast<int>(std::min(length, longest_in_bytes));
    const double wanted =
        std::min<double>(squared ? length * length : length, std::numeric_limits<float>::max());
    const auto rounded = static_cast<float>(wanted);
    return std::bit_cast<int>(rounded > wanted ? std::nextafter(rounded, 0.0F) : std::abs(rounded));
  }
};

// The weak ridges and the strong ones.
std::vector<graph::Surface> find_ridges(runtime::Device& device, const graph::Surface& planes,
                                        const Shape& bits, Slopes kind, graph::Int2 limits) {
  const graph::Spans spans = graph::spans_for(device, widest_span);
  const Shape framed{round_up(bits.width, widest_span) + 2 * widest_span, bits.height + 2, 1,
                     kind.in_shorts ? Sample::i16 : Sample::i32};
  const graph::Surface slopes = graph::allocate(device, framed);
  device.launch(graph::start_program(device, "canny_slopes", spans)
                    .define("SAMPLE", graph::cl_type(planes.shape.type))
                    .define("IN_SHORTS", kind.in_shorts ? 1 : 0)
                    .add(kernels::canny_slopes),
                graph::span_grid(device, spans, framed),
                runtime::Arguments(planes, graph::size_of(bits), planes.shape.channels, kind.squared ? 1 : 0,
                                   graph::size_of(framed), slopes));
  std::vector ridges{graph::allocate(device, bits), graph::allocate(device, bits)};
  device.launch(graph::start_program(device, "canny_ridges", spans)
                    .define("SLOPE", graph::cl_type(framed.type))
                    .add(kernels::canny_ridges),
                graph::span_grid(device, spans, bits),
                runtime::Arguments(slopes, graph::size_of(bits), limits, ridges[0], ridges[1]));
  return ridges;
}

}  // namespace

PIXKILN_OPERATION(canny, CannyOptions) {
  declare.help(
      "To bits: thin edges, by Canny's method. Those of u8 are OpenCV's exactly. Blur a noisy image first.");
  declare.input("image", {Sample::u8, Sample::u16, Sample::i16, Sample::f32, Sample::f64});
  declare
      .number("low", &CannyOptions::low,
              "An edge goes on while Sobel's gradient passes this. By default 100/255 of white", 0)
      .expected = "a number from 0 on";
  declare.number("high", &CannyOptions::high, "It must pass this somewhere. By default 200/255 of white", 0)
      .expected = "a number from 0 on";
  declare.choice("norm", &CannyOptions::norm, "The gradient's length: the sum of its sides, or the true one",
                 {"l1", "l2"});
  canvas::declare_border(declare);
  declare.example("low=50,high=400");
  declare.calls(canny);
}

Image canny(const Image& image, const CannyOptions& options) {
  const canvas::Outside outside = canvas::check_with_border(canny_declaration(), image, options);
  const double step = facts_of(image.type()).highest / 255;
  // A limit that is given alone moves the other out of its way.
  const double high = options.high.value_or(std::max(200 * step, options.low.value_or(0)));
  const double low = options.low.value_or(std::min(100 * step, high));
  const Slopes kind{image.type() == Sample::u8 && options.norm == Norm::l1, options.norm == Norm::l2};
  // As in OpenCV, limits in the wrong order are swapped.
  const graph::Int2 limits{kind.limit(std::min(low, high)), kind.limit(std::max(low, high))};

  Image planes = canvas::padded(image, {1, 1, 1, 1}, outside);
  if (image.type() != Sample::u8) planes = convert(planes, {.to = Sample::f32});
  if (image.channels() > 1) planes = graph::copy_of(planes, graph::Packing::planar);
  const Shape bits = with_samples(image.shape(), 1, Sample::bit);
  const graph::Tasks tasks = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return find_ridges(device, inputs[0], bits, kind, limits);
  };
  const std::vector<Image> ridges = graph::make_images("canny", {bits, bits}, tasks, {planes});
  return shapes::flood(ridges[1], ridges[0], Connectivity::eight);
}

}  // namespace pixkiln
