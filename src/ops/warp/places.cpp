#include "ops/warp/places.hpp"

#include <algorithm>
#include <cmath>

namespace pixkiln::warping {
namespace {

constexpr double steps_per_pixel = 128;

// The most that a row of the matrix gives in the result, either way.
double reach_of(const std::array<double, 3>& row, int width, int height) {
  return std::abs(row[0] * (width - 1) / 2 + row[1] * (height - 1) / 2 + row[2]) +
         std::abs(row[0]) * (width - 1) / 2 + std::abs(row[1]) * (height - 1) / 2;
}

// Whether the kernel's integers hold all its places, and 15 steps along a row.
bool fits_fixed_point(const std::array<double, 3>& row, int width, int height) {
  constexpr double longest_step = 1 << 10;
  constexpr double farthest = 1 << 22;
  return std::abs(row[0]) < longest_step && std::abs(row[1]) < longest_step &&
         reach_of(row, width, height) < farthest;
}

Places affine_places(const Matrix& matrix, int width, int height) {
  const auto column = [&](int index, double offset) {
    return std::array<std::int64_t, 2>{std::llround(std::ldexp(matrix[0].at(index) + offset, 32)),
                                       std::llround(std::ldexp(matrix[1].at(index) + offset, 32))};
  };
  // The kernel rounds these places down.
  constexpr double half_step = 0.5 / steps_per_pixel;
  return {Places::Kind::affine, width, height, {column(2, half_step), column(0, 0), column(1, 0)}};
}

// Within these bounds no sum in the kernel overflows or is denormal, where devices would differ.
float as_tame_float(double entry) {
  constexpr double largest = 0x1p60;
  return std::abs(entry) > 1 / largest ? static_cast<float>(std::clamp(entry, -largest, largest)) : 0;
}

}  // namespace

Places places_by_matrix(const Matrix& to_image, int width, int height) {
  if (to_image[2] == std::array<double, 3>{0, 0, 1} && fits_fixed_point(to_image[0], width, height) &&
      fits_fixed_point(to_image[1], width, height))
    return affine_places(to_image, width, height);

  Places places{Places::Kind::perspective, width, height};
  const double largest_w = reach_of(to_image[2], width, height);
  if (largest_w == 0) return places;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      places.rows.at(row).at(column) =
          as_tame_float(to_image.at(row).at(column) / largest_w * (row < 2 ? steps_per_pixel : 1));
    }
  }
  return places;
}

Places places_by_map(const Image& map, int width, int height) {
  const bool is_full = map.width() == width && map.height() == height;
  return {.kind = is_full ? Places::Kind::full_map : Places::Kind::mesh,
          .width = width,
          .height = height,
          .map = map};
}

}  // namespace pixkiln::warping
