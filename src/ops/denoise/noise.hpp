// How much noise a frame has.
#pragma once

#include "ops/denoise/working.hpp"

namespace pixkiln::denoising {

/// Standard deviations, in levels of a working plane.
struct Noise {
  /// Of the finest detail in the calmest blocks. Texture that is everywhere counts too, and coarse grain does
  /// not count in full.
  double in_space = 0;
  /// From what the blocks that match best differ by in the next frame. 0 without one.
  double in_time = 0;
  /// The same for the median block, which tells a cut.
  double usual_in_time = 0;
};

/// For each plane, of which the first is luma. Bars and clipped parts, which have lost their noise, are left
/// out. Waits for the device.
std::vector<Noise> measure_noise(const std::vector<Likenesses>& planes, bool full_range);

}  // namespace pixkiln::denoising
