// Flips and quarter turns, of any image.
#pragma once

#include "pixkiln/image.hpp"

namespace pixkiln {

enum class FlipAxis { horizontal, vertical };

struct FlipOptions {
  /// `horizontal` swaps left and right.
  FlipAxis axis = FlipAxis::horizontal;
};

Image flip(const Image& image, const FlipOptions& options = {});

struct TurnOptions {
  /// Clockwise; negative ones go the other way.
  int quarters = 1;
};

Image turn(const Image& image, const TurnOptions& options = {});

}  // namespace pixkiln
