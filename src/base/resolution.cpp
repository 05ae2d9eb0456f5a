#include "base/resolution.hpp"

#include <algorithm>

namespace pixkiln {

double longer_side_inches(const Shape& shape, const Resolution& resolution) {
  return std::max(shape.width / resolution.x, shape.height / resolution.y);
}

bool is_plausible(const Resolution& resolution, const Shape& shape) {
  // The range that scanners offer. Only a fax has pixels that are far from square.
  constexpr double least_dpi = 50;
  constexpr double most_dpi = 9600;
  constexpr double most_pixel_aspect = 5;
  // Cameras and image editors write 72 or 96 when they do not know.
  constexpr double most_screen_dpi = 97;
  const auto [low, high] = std::minmax(resolution.x, resolution.y);
  return low >= least_dpi && high <= most_dpi && high <= most_pixel_aspect * low &&
         (high > most_screen_dpi || longer_side_inches(shape, resolution) <= longest_sheet_inches);
}

}  // namespace pixkiln
