// libtiff's LZW encoder would take a third of the time of blend and fuse.
#pragma once

#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

/// A strip of a TIFF in the host's byte order. Samples of one or two bytes go through the horizontal
/// predictor.
std::vector<std::uint8_t> encode_lzw_strip(const PixelView& rows);

}  // namespace pixkiln::io
