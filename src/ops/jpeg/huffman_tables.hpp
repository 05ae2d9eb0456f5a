// Tables in which a kernel finds any Huffman code with one load.
#pragma once

#include <span>

#include "base/coded_jpeg.hpp"

namespace pixkiln::jpeg {

/// A table's first part is indexed by so many of the scan's next bits.
inline constexpr int short_code_bits = 10;
/// Longer codes come last, and are rare. If the next 16 bits are at least this, they index the second part. A
/// long code below it counts as damage, so its file is left to libjpeg.
inline constexpr int first_long_code = 0xf800;
inline constexpr int table_entries = (1 << short_code_bits) + 0x10000 - first_long_code;

enum class Coefficients { dc, ac };

/// From its lowest bit, an entry has 5 bits for the code's length, 4 for that of the number after it, and 7
/// for how many coefficients it moves on. That is 64 at the end of a block, and 0 for bits that are no code.
void fill_table(const HuffmanCodes& codes, Coefficients kind, std::span<std::uint16_t> table);

}  // namespace pixkiln::jpeg
