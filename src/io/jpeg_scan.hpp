// Takes the Huffman codes out of a JPEG, for a device to decode.
#pragma once

#include <optional>

#include "base/coded_jpeg.hpp"
#include "base/files.hpp"

struct jpeg_decompress_struct;

namespace pixkiln::io {

/// From libjpeg's state after it has read the header. Nothing if the file is of another kind, or is in any
/// way irregular: libjpeg must then decode it, and say whether it is damaged.
std::optional<CodedJpeg> coded_scan(const jpeg_decompress_struct& head);

/// JPEG has no checksum, and the zeros of a lost sector often decode to as many blocks as it had. Unless the
/// code of zeros ends a block, they stand for blocks of one coefficient repeated, which no picture has.
bool has_lost_sector(const jpeg_decompress_struct& jpeg, Bytes scan);

}  // namespace pixkiln::io
