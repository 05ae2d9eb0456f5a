// libtiff's LZW decoder would take most of the time of a scan on a GPU. This one is for the usual files only.
// Deflated strips take the same way, since libtiff does not reach their checksum.
#pragma once

#include <span>

#include "io/tiff_handle.hpp"

namespace pixkiln::io {

/// So many bytes after a strip's may be overwritten.
inline constexpr std::size_t lzw_slack = 16;

/// Fills `to` with whole rows of a strip or tile, as libtiff would. False for one that is neither LZW nor
/// Deflate, of a rare kind, or damaged: libtiff then reads it, or says what is wrong.
bool read_usual_strip(const TiffHandle& tiff, std::uint32_t strip, std::span<std::uint8_t> to);

}  // namespace pixkiln::io
