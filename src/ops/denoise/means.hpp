// Non-local means of one plane.
#pragma once

#include "ops/denoise/working.hpp"
#include "pixkiln/denoise.hpp"

namespace pixkiln::denoising {

/// A square grid of candidates in one frame, and how they are weighed.
struct Weighing {
  /// How many there are on each side of the centre, or -1 for none at all, and how many pixels apart.
  int radius = -1;
  int spacing = 1;
  /// A weight is (bias - slope * distance)^4, clamped to 0 and 1, times a gain. The distance is the sum of
  /// the squared differences of two patches of 6x6.
  float bias = 0;
  float slope = 0;
  float gain = 0;
  /// For the candidate without an offset.
  float centre_gain = 0;
};

/// For the current frame, the previous, the next, and the current one again.
using Weighings = std::array<Weighing, 4>;

/// `noise` is a standard deviation in levels of a working plane. The previous frame is a denoised one.
Weighings weighings_for(const Likenesses& frames, double noise, DenoiseStrength strength, bool chroma);

Image non_local_means(const Plane& plane, const Likenesses& frames, const Weighings& weighings);

/// The last two in turn, or the plane itself if its noise is too faint to matter.
Image denoise_plane(const Plane& plane, const Likenesses& frames, double noise, DenoiseStrength strength,
                    bool chroma);

}  // namespace pixkiln::denoising
