#pragma once

#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

/// Bits in the code of ITU-T T.6. These are libtiff's bytes, several times sooner.
std::vector<std::uint8_t> encode_group4(const PixelView& bits);

}  // namespace pixkiln::io
