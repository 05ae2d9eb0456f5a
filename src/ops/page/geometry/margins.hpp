// The straight edges of a block of text, which tell what is upright once its lines are level.
#pragma once

#include "ops/page/geometry/curves.hpp"

namespace pixkiln::page {

struct Margins {
  /// Sets them upright, and keeps lines level.
  Perspective squaring{};
  /// By how many pixels the block is wider at one end than at the other. 0 unless both margins are straight.
  double taper = 0;
};

/// Of curves that are level.
Margins find_margins(const Curves& curves, double letter_height);

}  // namespace pixkiln::page
