#include "ops/page/geometry/proportions.hpp"

#include <cmath>
#include <limits>

namespace pixkiln::page {
namespace {

// Width by height. The sheet's sides meet at right angles, which tells the focal length unless two of them
// look parallel (Zhang and He, "Whiteboard scanning and image enhancement", 2007). So a usual length is
// preferred.
double aspect_of(const std::array<Place, 4>& corners, const Box& picture) {
  // How far the cosine of that angle, and the logarithm of the focal length, may be off.
  constexpr double angle_error = 0.006;
  constexpr double lens_error = 0.35;
  // Many sheets do not lie flat, and a long lens must not be made up to explain their corners.
  constexpr double bent_angle_error = 0.04;
  constexpr double cost_of_a_bend = 2;
  // A picture that was cropped or edited fits no lens. At this cosine the shape that is seen counts as much.
  constexpr double hardly_a_right_angle = 0.025;
  constexpr int steps = 40;
  constexpr double per_step = 0.025;
  const auto m =
      Perspective::onto({0, 0, 1, 1}, corners).then(Perspective::shift(picture.centre() * -1)).matrix;
  const Place across{m[0], m[3]};
  const Place down{m[1], m[4]};
  const auto [a, b, c, d] = corners;
  const double seen = ((b - a).length() + (c - d).length()) / ((d - a).length() + (c - b).length());
  double least_cost = std::numeric_limits<double>::infinity();
  double aspect = seen;
  for (int step = -steps / 2; step <= steps; ++step) {
    const double focal = usual_focal_length * picture.longer_side() * std::exp(step * per_step);
    const double width = std::hypot(across.length(), focal * m[6]);
    const double height = std::hypot(down.length(), focal * m[7]);
    const double cosine = (across.dot(down) + focal * focal * m[6] * m[7]) / (width * height);
    const double misfit =
        std::min(std::pow(cosine / angle_error, 2), cost_of_a_bend + std::pow(cosine / bent_angle_error, 2));
    const double cost = misfit + std::pow(step * per_step / lens_error, 2);
    if (cost >= least_cost) continue;
    least_cost = cost;
    aspect = std::lerp(seen, width / height, 1 / (1 + std::pow(cosine / hardly_a_right_angle, 2)));
  }
  return aspect;
}

}  // namespace

bool is_seen_squarely(const std::array<Place, 4>& corners) {
  constexpr double tolerance = 0.015;
  const auto [a, b, c, d] = corners;
  return (a - b + c - d).length() < tolerance * (c - a).length();
}

Box true_shape(const std::array<Place, 4>& corners, const Box& picture) {
  const auto [a, b, c, d] = corners;
  const double aspect = aspect_of(corners, picture);
  const double width = std::max((b - a).length(), (c - d).length());
  const double height = std::max((d - a).length(), (c - b).length());
  const double area = std::min(width * height, 2 * picture.width() * picture.height());
  return {0, 0, std::round(std::sqrt(area * aspect)), std::round(std::sqrt(area / aspect))};
}

std::optional<double> fitting_resolution(const Box& sheet, double letter_height) {
  // The small letters of 11 point type, and how much smaller or larger those on a usual sheet may be.
  constexpr double letter_inches = 0.072;
  constexpr double letter_range = 1.7;
  constexpr double shape_tolerance = 0.025;
  constexpr std::array<Place, 2> a4_and_letter{{{8.27, 11.69}, {8.5, 11}}};
  const double by_letters = letter_height / letter_inches;
  for (const Place inches : a4_and_letter) {
    const double dpi = sheet.longer_side() / inches.y;
    if (std::abs(sheet.shorter_side() / dpi / inches.x - 1) > shape_tolerance) continue;
    if (letter_height == 0 || (dpi < by_letters * letter_range && by_letters < dpi * letter_range))
      return std::round(dpi);
  }
  // Tesseract takes a coarser one for a mistake.
  constexpr double least_dpi = 70;
  return letter_height > 0 ? std::optional(std::max(10 * std::round(by_letters / 10), least_dpi))
                           : std::nullopt;
}

}  // namespace pixkiln::page
