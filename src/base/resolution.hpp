#pragma once

#include "pixkiln/pixels.hpp"

namespace pixkiln {

/// A3 and Tabloid, the largest sheets that desk scanners take, with some margin.
inline constexpr double longest_sheet_inches = 17.5;

double longer_side_inches(const Shape& shape, const Resolution& resolution);

/// Whether a scanner could have made a page of this shape at this resolution.
bool is_plausible(const Resolution& resolution, const Shape& shape);

}  // namespace pixkiln
