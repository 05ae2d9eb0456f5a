// From PQ and HLG to BT.709 for a BT.1886 display.
#pragma once

#include "ops/frames/samples.hpp"

namespace pixkiln::frames {

/// ITU-R BT.2408's HDR reference white, which becomes SDR's white.
inline constexpr double white_nits = 203;

/// SMPTE ST 2084's signal of 0 to 1, and back.
double pq_of(double nits);
double nits_of(double pq);

constexpr bool needs_tone_map(const FrameFormat& from, const FrameFormat& to) {
  return is_hdr(from) && to.transfer == ColourTransfer::bt709;
}

/// A step on R'G'B' in floats, of a frame whose `peak_nits` is set.
Image tone_map(const Image& rgb, const FrameFormat& from);

/// The same, with both matrices, in one launch. The frame is progressive and deep 4:2:0, with its chroma in
/// two planes or as in P010. `to` is planar 4:2:0 of the same size and siting.
Frame tone_map_420(const Frame& frame, const FrameFormat& to);

/// Of each pixel's brightest channel.
struct Light {
  /// At least `white_nits`.
  double peak_nits = 0;
  double median_nits = 0;
};

/// Of an HDR frame. Waits for it.
Light measure_light(const Frame& frame);

}  // namespace pixkiln::frames
