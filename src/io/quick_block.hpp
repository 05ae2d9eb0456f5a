// Deflate that takes only the repeats which are quick to find. libdeflate's fastest level is several times
// slower on filtered pictures, and zlib's more so.
#pragma once

#include <vector>

#include "io/repeats.hpp"

namespace pixkiln::io {

struct DeflateBits {
  std::vector<std::uint8_t> bytes;
  /// How much of them is used.
  std::size_t bits = 0;
};

/// One block with Huffman codes of its own, which is not marked as the last. There must be some bytes.
DeflateBits quick_block(Bytes bytes, const std::vector<Repeat>& repeats);

}  // namespace pixkiln::io
