// Tone mapping and non-local means, written the slow and obvious way.
#pragma once

#include "pixkiln/frame.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

using Colour = std::array<double, 3>;

/// SMPTE ST 2084's signal, from 0 to 1.
double pq_signal(double nits);

/// From BT.2020's R'G'B' in PQ or HLG to BT.709's for a BT.1886 display, all from 0 to 1.
Colour tone_map(Colour signal, ColourTransfer transfer, double peak_nits);

/// From Y, U and V of limited-range BT.2020 4:2:0 in 10 bits to those of BT.709 in `depth` bits.
std::vector<HostImage> tone_map_420(const std::vector<HostImage>& planes, const FrameFormat& format,
                                    int depth);

/// One frame's candidates. The numbers are as in src/ops/denoise/means.hpp.
struct Candidates {
  PixelView plane;
  int radius = 0;
  int spacing = 1;
  float bias = 0;
  float slope = 0;
  float gain = 0;
  float centre_gain = 0;
};

/// Of the first frame's plane.
HostImage non_local_means(const std::vector<Candidates>& frames, int depth);

}  // namespace pixkiln::reference
