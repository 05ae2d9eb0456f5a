// Filters of a window, written the slow and obvious way.
#pragma once

#include <vector>

#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

/// With mirrored borders.
HostImage convolve(const PixelView& pixels, const std::vector<std::vector<double>>& weights);

/// The sample with `rank` others below it, in a square window whose border repeats the edge.
HostImage ranked(const PixelView& pixels, int side, int rank);

}  // namespace pixkiln::reference
