#pragma once

#include <algorithm>

#include "graph/schedule.hpp"

namespace pixkiln::filtering {

/// For a kernel whose every strip first reads `run_up` rows. It has no more strips than are worth that.
inline runtime::Grid strips_with_run_up(const runtime::Device& device, const Shape& shape, int run_up) {
  constexpr int least_run_ups = 8;
  runtime::Grid grid = graph::strip_grid(device, shape);
  const int worth = std::max(shape.height / (least_run_ups * run_up), device.choice().device.compute_units);
  grid.groups = std::min<std::size_t>(grid.groups, worth);
  return grid;
}

}  // namespace pixkiln::filtering
