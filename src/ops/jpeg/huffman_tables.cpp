#include "ops/jpeg/huffman_tables.hpp"

namespace pixkiln::jpeg {
namespace {

constexpr int longest_code = 16;

int advance_of(int symbol, Coefficients kind) {
  constexpr int sixteen_zeros = 0xf0;
  constexpr int end_of_block = 64;
  if (kind == Coefficients::dc) return 1;
  return symbol % 16 != 0 || symbol == sixteen_zeros ? symbol / 16 + 1 : end_of_block;
}

}  // namespace

void fill_table(const HuffmanCodes& codes, Coefficients kind, std::span<std::uint16_t> table) {
  constexpr int spare_bits = longest_code - short_code_bits;
  constexpr int long_shift = (1 << longest_code) - table_entries;
  std::ranges::fill(table, longest_code);
  const std::uint8_t* symbol = codes.symbols.data();
  // Of the 16-bit numbers that start with the code.
  int first = 0;
  for (int length = 1; length <= longest_code; ++length) {
    for (int i = 0; i < codes.counts.at(length - 1); ++i, ++symbol) {
      const int end = first + (1 << (longest_code - length));
      const auto entry =
          static_cast<std::uint16_t>(length | *symbol % 16 << 5 | advance_of(*symbol, kind) << 9);
      if (length <= short_code_bits) std::fill(&table[first >> spare_bits], &table[end >> spare_bits], entry);
      for (int bits = std::max(first, first_long_code); bits < end; ++bits) table[bits - long_shift] = entry;
      first = end;
    }
  }
}

}  // namespace pixkiln::jpeg
