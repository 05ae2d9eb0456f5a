// The cheapest way to divide cells between two sides.
#pragma once

#include "ops/panorama/grid.hpp"

namespace pixkiln::panorama {

struct CutCell {
  /// What it costs more to put the cell on the second side than on the first.
  std::int64_t pull = 0;
  /// What it costs to part it from the cell to its right, and from the one below.
  std::array<std::int64_t, 2> bonds{};
};

/// 1 for the first side and 0 for the second.
using Sides = std::vector<std::uint8_t>;

std::int64_t cost_of(const Grid<CutCell>& cells, const Sides& sides);

/// The window starts at 0,0. A small grid gets the least cost. A larger one is cut at half size first, and
/// gets the least cost near that cut, so that time grows in step with the area.
Sides cheapest_cut(const Grid<CutCell>& cells);

}  // namespace pixkiln::panorama
