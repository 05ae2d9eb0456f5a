// Exposure fusion, written the slow and obvious way.
#pragma once

#include <complex>
#include <span>

#include "pixkiln/fuse.hpp"
#include "tests/reference/panorama.hpp"

namespace pixkiln::reference {

/// With enfuse's default weights. The canvas starts at 0,0 and has the shape of the `result`. Of the options,
/// only a positive `levels`, `wrap` and `hard_mask` count.
HostImage fuse_shots(std::span<const PlacedLayer> shots, const Shape& result,
                     const ShotFusionOptions& options);

/// u8: soft blobs of many sizes, as seen after a motion. The pixel at (x, y) shows the scene at
/// `factor * (x + iy) + shift`, so no resampling is involved. `gain` is the exposure.
HostImage blobs(const Shape& shape, int seed, std::complex<double> factor = 1, std::complex<double> shift = 0,
                double gain = 1);

}  // namespace pixkiln::reference
