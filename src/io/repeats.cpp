#include "io/repeats.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace pixkiln::io {
namespace {

// A shorter one costs more than its bytes, which have short codes.
constexpr std::size_t shortest_repeat = 6;
constexpr std::size_t word_bytes = sizeof(std::uint64_t);

std::uint64_t word_at(Bytes bytes, std::size_t at) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[at], word_bytes);
  return word;
}

// Up to a word.
std::size_t repeating_bytes(Bytes bytes, std::size_t at, std::size_t distance) {
  return std::countr_zero(word_at(bytes, at) ^ word_at(bytes, at - distance)) / 8;
}

// Adds the whole of the repeat that `at` lies in, and gives its end.
std::size_t add_repeat(Bytes bytes, std::size_t at, std::size_t distance, std::vector<Repeat>& repeats) {
  const std::size_t free_from = repeats.empty() ? 0 : repeats.back().start + repeats.back().length;
  std::size_t start = at;
  while (start > std::max(free_from, distance) && bytes[start - 1] == bytes[start - 1 - distance]) --start;
  for (std::size_t more = word_bytes; more == word_bytes && at + word_bytes <= bytes.size(); at += more)
    more = repeating_bytes(bytes, at, distance);
  for (; at - start >= shortest_repeat; start += repeats.back().length) {
    repeats.push_back({static_cast<std::uint32_t>(start),
                       static_cast<std::uint16_t>(std::min(at - start, longest_repeat)),
                       static_cast<std::uint16_t>(distance)});
  }
  return at;
}

}  // namespace

std::vector<Repeat> find_byte_runs(Bytes bytes) {
  // It misses some of the shortest runs.
  constexpr std::size_t places_apart = 4;
  std::vector<Repeat> runs;
  for (std::size_t at = 1; at + word_bytes <= bytes.size();) {
    // After a run, the byte that ended it may start the next.
    at = repeating_bytes(bytes, at, 1) < shortest_repeat ? at + places_apart
                                                         : add_repeat(bytes, at, 1, runs) + 1;
  }
  return runs;
}

std::vector<Repeat> find_repeats(Bytes bytes) {
  // The table fits the first cache.
  constexpr int hash_bits = 13;
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  // After each so many bytes without a repeat, the search takes longer steps.
  constexpr std::size_t patience = 32;
  std::vector<std::uint32_t> last_seen(1 << hash_bits);
  std::vector<Repeat> repeats;
  for (std::size_t at = 1, since = 0; at + word_bytes <= bytes.size();) {
    const std::uint64_t first_bytes = word_at(bytes, at) << 8 * (word_bytes - shortest_repeat);
    std::size_t distance = at - std::exchange(last_seen[first_bytes * golden_ratio >> (64 - hash_bits)], at);
    // A run has the shortest code.
    if (repeating_bytes(bytes, at, 1) == word_bytes) distance = 1;
    if (distance <= furthest_repeat && repeating_bytes(bytes, at, distance) >= shortest_repeat) {
      since = at = add_repeat(bytes, at, distance, repeats);
    } else {
      at += 1 + (at - since) / patience;
    }
  }
  return repeats;
}

}  // namespace pixkiln::io
