// Flips and quarter turns of any image, and rotation by any angle.
#pragma once

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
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

enum class RotatedSize {
  /// Corners are cut off.
  keep,
  /// Large enough for all of the image.
  expand,
};

struct RotateOptions {
  /// Clockwise, about the centre.
  double degrees = 0;
  RotatedSize size = RotatedSize::keep;
  /// What comes in from outside, in every channel: from 0 for black to 1 for white.
  double background = 1;
};

/// Bilinear, at 1/128 of a pixel, for u8, u16 and f32. Bits are rotated as grey and thresholded again.
/// Colour is weighed by declared alpha: see declare_alpha().
Image rotate(const Image& image, const RotateOptions& options);

}  // namespace pixkiln
#pragma GCC visibility pop
