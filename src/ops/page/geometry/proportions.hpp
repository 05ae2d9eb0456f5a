// The true shape and size of a sheet that a camera saw at an angle.
#pragma once

#include <optional>

#include "ops/page/geometry/plane.hpp"

namespace pixkiln::page {

/// Of a phone's main camera, in the picture's longer sides.
inline constexpr double usual_focal_length = 0.85;

/// Whether the corners are those of a rectangle, as on a scanner's bed.
bool is_seen_squarely(const std::array<Place, 4>& corners);

/// A box at the origin with the sheet's proportions, and about as fine as the sheet's nearest part.
Box true_shape(const std::array<Place, 4>& corners, const Box& picture);

/// That of A4 or Letter, if the sheet has such a shape and its letters then have a usual size. Otherwise the
/// letters tell it. `letter_height` is 0 if there are none.
std::optional<double> fitting_resolution(const Box& sheet, double letter_height);

}  // namespace pixkiln::page
