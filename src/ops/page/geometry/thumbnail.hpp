// A small copy of a page on the host, in which its sheet and its gutter are looked for.
#pragma once

#include "ops/page/analysis.hpp"
#include "ops/page/geometry/plane.hpp"
#include "ops/page/tints.hpp"

namespace pixkiln::page {

struct Thumbnail {
  /// Waits for the device.
  explicit Thumbnail(const Analysis& found);

  CellMap<Colour> colours;
  /// From its pixels to the whole page's.
  Perspective to_page;

  [[nodiscard]] Box box() const { return {0, 0, 1.0 * colours.width, 1.0 * colours.height}; }
  /// Dark marks as narrow as a line of text take the colour around them.
  [[nodiscard]] CellMap<Colour> without_ink() const;
};

/// The cell that holds the place, or the nearest.
template <typename T>
const T& cell_at(const CellMap<T>& map, Place at) {
  return map[{static_cast<int>(std::clamp(at.x, 0.0, map.width - 1.0)),
              static_cast<int>(std::clamp(at.y, 0.0, map.height - 1.0))}];
}

}  // namespace pixkiln::page
