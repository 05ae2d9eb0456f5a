// Where seams run, decided on a coarse grid on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln::pyramid {

/// A value for each grid point of a rectangle, row by row.
template <typename T>
struct Grid {
  Rect area;
  std::vector<T> values;

  explicit Grid(const Rect& its_area)
      : area(its_area), values(static_cast<std::size_t>(area.width) * area.height) {}
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y - area.y) * area.width + (x - area.x);
  }
};

/// Depths count this many to a grid step.
inline constexpr int depth_unit = 16;

struct Seams {
  /// For each layer, the distance to the nearest point that it lacks and another layer has. A pixel goes
  /// to the deepest layer that covers it, which puts seams midway and lets the canvas's rim have no say.
  std::vector<Grid<std::uint16_t>> depths;
  /// The greatest depth that two layers both reach at one point: half the widest overlap.
  int deepest_seam = 0;
};

/// `coverage` is non-zero where a layer has a pixel, and reaches a point past it on all sides.
Seams place_seams(const std::vector<Grid<std::uint8_t>>& coverage);

}  // namespace pixkiln::pyramid
