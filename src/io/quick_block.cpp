#include "io/quick_block.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <queue>

namespace pixkiln::io {
namespace {

constexpr int end_of_literals = 256;
// The bytes, the end, and the lengths of repeats.
constexpr int literal_symbols = 286;
// So that four codes fit a word of 64 bits, beside those that are left over from the last store.
constexpr int longest_literal_code = 14;
constexpr int distance_symbols = 30;

using PerSymbol = std::array<std::uint32_t, literal_symbols>;

// A symbol stands for a range of numbers, and some extra bits pick one of them.
struct RangeSymbol {
  std::uint32_t symbol, extra, extra_bits;
};

// After the first few, each group of `1 << group_bits` symbols covers twice as many numbers as the one
// before.
RangeSymbol range_symbol(std::uint32_t number, int group_bits) {
  const std::uint32_t extra_bits = std::bit_width(number >> (group_bits + 1));
  return {(extra_bits << group_bits) + (number >> extra_bits), number & ((1U << extra_bits) - 1), extra_bits};
}

RangeSymbol length_symbol(Repeat repeat) {
  if (repeat.length == longest_repeat) return {literal_symbols - 1, 0, 0};
  RangeSymbol length = range_symbol(repeat.length - 3, 2);
  length.symbol += end_of_literals + 1;
  return length;
}

RangeSymbol distance_symbol(Repeat repeat) {
  return range_symbol(repeat.distance - 1, 1);
}

// Calls literals(bytes) and repeat(repeat) in the order of the block.
template <typename Literals, typename OnRepeat>
[[gnu::always_inline]] inline void walk_block(Bytes bytes, const std::vector<Repeat>& repeats,
                                              Literals literals, OnRepeat repeat) {
  std::size_t at = 0;
  for (std::size_t next = 0;; ++next) {
    const std::size_t end = next < repeats.size() ? repeats[next].start : bytes.size();
    literals(bytes.subspan(at, end - at));
    if (next == repeats.size()) return;
    repeat(repeats[next]);
    at = end + repeats[next].length;
  }
}

// Of literals and lengths, and of distances.
std::pair<PerSymbol, PerSymbol> count_symbols(Bytes bytes, const std::vector<Repeat>& repeats) {
  // Neighbours are often equal, and would wait for each other in one table.
  std::array<PerSymbol, 4> tables{};
  const auto count_literals = [&](Bytes rest) {
    for (; rest.size() >= 4; rest = rest.subspan(4)) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) ++tables[i][rest[i]];
    }
    for (const std::uint8_t byte : rest) ++tables[0][byte];
  };
  // A code needs two symbols.
  PerSymbol distances{1, 1};
  walk_block(bytes, repeats, count_literals, [&](Repeat repeat) {
    ++tables[0][length_symbol(repeat).symbol];
    ++distances[distance_symbol(repeat).symbol];
  });
  for (int symbol = 0; symbol < end_of_literals; ++symbol)
    tables[0][symbol] += tables[1][symbol] + tables[2][symbol] + tables[3][symbol];
  tables[0][end_of_literals] = 1;
  return {tables[0], distances};
}

// Huffman's, where each symbol that occurs counts at least `least` times.
PerSymbol code_lengths(const PerSymbol& counts, std::uint64_t least) {
  using Tree = std::pair<std::uint64_t, int>;
  std::priority_queue<Tree, std::vector<Tree>, std::greater<>> lightest;
  for (int symbol = 0; symbol < literal_symbols; ++symbol) {
    if (counts[symbol] > 0) lightest.emplace(std::max<std::uint64_t>(counts[symbol], least), symbol);
  }
  std::array<int, std::size_t{2} * literal_symbols> parents{};
  for (int node = literal_symbols; lightest.size() > 1; ++node) {
    std::uint64_t weight = 0;
    for (int child = 0; child < 2; ++child, lightest.pop()) {
      weight += lightest.top().first;
      parents[lightest.top().second] = node;
    }
    lightest.emplace(weight, node);
  }
  PerSymbol lengths{};
  for (int symbol = 0; symbol < literal_symbols; ++symbol) {
    for (int node = parents[symbol]; node != 0; node = parents[node]) ++lengths[symbol];
  }
  return lengths;
}

// Deflate writes a code from its highest bit, and all else from the lowest.
std::uint32_t reversed_code(std::uint32_t code, std::uint32_t length) {
  std::uint32_t reversed = 0;
  for (; length > 0; --length, code >>= 1) reversed = reversed << 1 | (code & 1);
  return reversed;
}

PerSymbol canonical_codes(const PerSymbol& lengths) {
  PerSymbol codes{};
  for (std::uint32_t length = 1, next = 0; length <= longest_literal_code; ++length, next <<= 1) {
    for (int symbol = 0; symbol < literal_symbols; ++symbol) {
      if (lengths[symbol] == length) codes[symbol] = reversed_code(next++, length);
    }
  }
  return codes;
}

struct HuffmanCode {
  explicit HuffmanCode(const PerSymbol& counts) {
    std::uint64_t least =
        1 + (std::reduce(counts.begin(), counts.end(), std::uint64_t{0}) >> longest_literal_code);
    lengths = code_lengths(counts, least);
    while (std::ranges::max(lengths) > longest_literal_code) lengths = code_lengths(counts, least *= 2);
    codes = canonical_codes(lengths);
    for (int symbol = 0; symbol < literal_symbols; ++symbol)
      total_bits += std::size_t{counts[symbol]} * lengths[symbol];
  }

  PerSymbol lengths{};
  PerSymbol codes{};
  std::size_t total_bits = 0;
};

struct LowBitsFirst {
  [[gnu::always_inline]] void put(std::uint64_t value, std::uint32_t length) {
    held |= value << count;
    count += length;
  }
  [[gnu::always_inline]] void put(const HuffmanCode& code, std::uint32_t symbol) {
    put(code.codes[symbol], code.lengths[symbol]);
  }
  [[gnu::always_inline]] void put(const HuffmanCode& code, RangeSymbol number) {
    put(code, number.symbol);
    put(number.extra, number.extra_bits);
  }
  [[gnu::always_inline]] void store() {
    std::memcpy(next, &held, sizeof held);
    next += count / 8;
    held >>= count & ~7U;
    count %= 8;
  }

  std::uint8_t* next = nullptr;
  std::uint64_t held = 0;
  std::uint32_t count = 0;
};

// Each length of 0 to 15 is itself coded in four bits, and the codes for runs of lengths go unused.
LowBitsFirst with_block_head(LowBitsFirst out, const HuffmanCode& literals, const HuffmanCode& distances) {
  constexpr int own_codes = 2;
  constexpr int length_symbols = 19;
  constexpr int run_symbols = 3;
  out.put(0, 1);
  out.put(own_codes, 2);
  // How many codes there are, beyond the least: of literals, of distances, and of lengths of codes.
  out.put(literal_symbols - end_of_literals - 1, 5);
  out.put(distance_symbols - 1, 5);
  out.put(length_symbols - 4, 4);
  for (int i = 0; i < length_symbols; ++i) {
    out.put(i < run_symbols ? 0 : 4, 3);
    out.store();
  }
  for (int i = 0; i < literal_symbols + distance_symbols; ++i) {
    out.put(
        reversed_code(i < literal_symbols ? literals.lengths[i] : distances.lengths[i - literal_symbols], 4),
        4);
    out.store();
  }
  return out;
}

}  // namespace

DeflateBits quick_block(Bytes bytes, const std::vector<Repeat>& repeats) {
  const auto [literal_counts, distance_counts] = count_symbols(bytes, repeats);
  const HuffmanCode literals(literal_counts);
  const HuffmanCode distances(distance_counts);

  constexpr std::size_t room_for_head = 256;
  constexpr std::size_t most_extra_bits = 5 + 13;
  std::vector<std::uint8_t> block(
      room_for_head + (literals.total_bits + distances.total_bits + repeats.size() * most_extra_bits) / 8);
  LowBitsFirst out = with_block_head({block.data()}, literals, distances);
  const auto put_literals = [&](Bytes rest) {
    for (; rest.size() >= 4; rest = rest.subspan(4)) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) out.put(literals, rest[i]);
      out.store();
    }
    for (const std::uint8_t byte : rest) out.put(literals, byte);
    out.store();
  };
  walk_block(bytes, repeats, put_literals, [&](Repeat repeat) {
    out.put(literals, length_symbol(repeat));
    out.put(distances, distance_symbol(repeat));
    out.store();
  });
  out.put(literals, end_of_literals);
  out.store();
  const std::size_t bits = 8 * (out.next - block.data()) + out.count;
  return {std::move(block), bits};
}

}  // namespace pixkiln::io
