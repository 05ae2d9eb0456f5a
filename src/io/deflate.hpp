// Deflate streams, read whole and written in pieces that the cores can make side by side.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

/// Inflates a zlib stream, and gives how many bytes that made. Nothing if it is damaged, does not match its
/// checksum, or has more bytes than fit.
std::optional<std::size_t> inflate_whole(Bytes stream, std::span<std::uint8_t> to);

inline constexpr int best_deflate_level = 12;

/// Blocks that end on a byte and of which none is marked as the last, so that pieces can be joined. A level
/// is libdeflate's, from 0. Without one it is quick, and looks for repeats other than runs only if a sample
/// shows that they matter.
std::vector<std::uint8_t> deflate_piece(Bytes bytes, std::optional<int> level);

/// What comes before the pieces of a zlib stream, and between them and its checksum.
inline constexpr std::array<std::uint8_t, 2> zlib_head{0x78, 0x5e};
inline constexpr std::array<std::uint8_t, 2> last_deflate_block{0x03, 0x00};

}  // namespace pixkiln::io
