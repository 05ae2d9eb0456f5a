#include "ops/orientation/rotate.hpp"

#include <cmath>
#include <numbers>

#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "graph/declaration.hpp"
#include "ops/point/alpha.hpp"
#include "ops/warp/sampler.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace {

struct Turn {
  explicit Turn(double degrees)
      : cos(std::cos(degrees * std::numbers::pi / 180)), sin(std::sin(degrees * std::numbers::pi / 180)) {}

  double cos;
  double sin;
};

Shape rotated_shape(const Shape& shape, const RotateOptions& options) {
  if (options.size == RotatedSize::keep) return shape;
  const Turn turn(options.degrees);
  const auto side = [&](int along, int other) {
    return static_cast<int>(std::ceil(along * std::abs(turn.cos) + other * std::abs(turn.sin) - 1e-6));
  };
  const Shape expanded = with_size(shape, side(shape.width, shape.height), side(shape.height, shape.width));
  check_size(expanded.width, expanded.height);
  return expanded;
}

// The result's first pixel lies `left` and `top` from the centre. What comes in from outside is
// `outside_last` in the last channel, and `outside_colour` in the others.
Image rotate_channels(const Image& image, Turn turn, const Shape& shape, double left, double top,
                      double outside_colour, double outside_last) {
  const double cos = turn.cos;
  const double sin = turn.sin;
  const warping::Matrix to_image{{{cos, sin, (image.width() - 1) / 2.0 + left * cos + top * sin},
                                  {-sin, cos, (image.height() - 1) / 2.0 - left * sin + top * cos},
                                  {0, 0, 1}}};
  warping::Sampler sampler;
  sampler.value.fill(outside_colour);
  sampler.value.at(shape.channels - 1) = outside_last;
  return warping::sample_channels("rotate", image,
                                  warping::places_by_matrix(to_image, shape.width, shape.height), sampler);
}

}  // namespace

Image orientation::rotate_into(const Image& image, double degrees, double background, const Rect& window) {
  const double outside = std::round(255 * background);
  return rotate_channels(image, Turn(degrees), with_size(image.shape(), window.width, window.height),
                         window.x + (1 - image.width()) / 2.0, window.y + (1 - image.height()) / 2.0, outside,
                         outside);
}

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
  const Shape shape = rotated_shape(image.shape(), options);
  const auto turned = [&](const Image& samples, double colour, double last) {
    return rotate_channels(samples, Turn(options.degrees),
                           with_size(samples.shape(), shape.width, shape.height), (1 - shape.width) / 2.0,
                           (1 - shape.height) / 2.0, colour, last);
  };
  return point::mix_by_alpha(
      image, [&](const Image& samples) { return turned(samples, outside, outside); },
      [&](const Image& samples) {
        return turned(samples, opacity * premultiplied_alpha, premultiplied_alpha);
      });
}

}  // namespace pixkiln
