#include <cmath>
#include <numbers>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "graph/sink.hpp"
#include "ops/orientation/rotate.cl.hpp"
#include "ops/point/alpha.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

std::array<std::int64_t, 2> in_fixed_point(double x, double y) {
  return {std::llround(std::ldexp(x, 32)), std::llround(std::ldexp(y, 32))};
}

// What comes in from outside is `outside_last` in the last channel, and `outside_colour` in the others.
Image rotate_channels(const Image& image, const RotateOptions& options, double outside_colour,
                      double outside_last) {
  const double cos = std::cos(options.degrees * std::numbers::pi / 180);
  const double sin = std::sin(options.degrees * std::numbers::pi / 180);
  Shape shape = image.shape();
  if (options.size == RotatedSize::expand) {
    const auto side = [&](int along, int other) {
      return static_cast<int>(std::ceil(along * std::abs(cos) + other * std::abs(sin) - 1e-6));
    };
    shape = with_size(shape, side(shape.width, shape.height), side(shape.height, shape.width));
    check_size(shape.width, shape.height);
  }
  const double left = (1 - shape.width) / 2.0;
  const double top = (1 - shape.height) / 2.0;
  // The kernel rounds places down.
  constexpr double half_step = 0.5 / 128;
  const auto origin = in_fixed_point((image.width() - 1) / 2.0 + left * cos + top * sin + half_step,
                                     (image.height() - 1) / 2.0 - left * sin + top * cos + half_step);
  const bool whole = !is_float(shape.type);
  std::array<float, 4> outside{};
  outside.fill(static_cast<float>(outside_colour));
  outside.at(shape.channels - 1) = static_cast<float>(outside_last);

  const auto launch = [=](runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    runtime::Program program = sink.start_program(device, "rotate_image");
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("CHANNELS", shape.channels)
        .define("ROUNDING", whole ? "0.5f" : "0")
        .define("BY_SHIFTS", sink.spans().on_cpu() && pixel_bytes(shape) == 1 ? 1 : 0);
    device.launch(
        program.add(kernels::rotate), graph::span_grid(device, sink.spans(), shape),
        runtime::Arguments(inputs[0], graph::size_of(inputs[0].shape), origin, in_fixed_point(cos, -sin),
                           in_fixed_point(sin, cos), outside, graph::size_of(shape), sink));
  };
  return graph::make_image("rotate", shape,
                           graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {image});
}

}  // namespace

PIXKILN_OPERATION(rotate, RotateOptions) {
  declare.help("Rotate by any angle, with bilinear interpolation.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
  declare.number("degrees", &RotateOptions::degrees, "Clockwise", -360, 360);
  declare.choice("size", &RotateOptions::size, "keep cuts the corners off", {"keep", "expand"});
  declare.number("background", &RotateOptions::background, "From black to white", 0, 1);
  declare.example("degrees=10,size=expand");
  declare.calls(rotate);
}

Image rotate(const Image& image, const RotateOptions& options) {
  rotate_declaration().check(image, options);
  if (image.type() == Sample::bit) return threshold(rotate(eight_bit(image), options));
  const double white = facts_of(image.type()).highest;
  const double outside = is_float(image.type()) ? options.background : std::round(options.background * white);
  // The background is in every channel, so it is also its own alpha.
  const double opacity = outside / white;
  const double premultiplied_alpha = opacity * point::premultiplied_white(image.type());
  return point::mix_by_alpha(
      image, [&](const Image& samples) { return rotate_channels(samples, options, outside, outside); },
      [&](const Image& samples) {
        return rotate_channels(samples, options, opacity * premultiplied_alpha, premultiplied_alpha);
      });
}

}  // namespace pixkiln
