#pragma once

#include <algorithm>

#include "pixkiln/pixels.hpp"

namespace pixkiln {

/// Of no area if they are apart.
constexpr Rect shared_area(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.x + a.width, b.x + b.width) - x, 0),
          std::max(std::min(a.y + a.height, b.y + b.height) - y, 0)};
}

constexpr bool has_area(const Rect& area) {
  return area.width > 0 && area.height > 0;
}

}  // namespace pixkiln
