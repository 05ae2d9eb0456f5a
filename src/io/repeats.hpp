// The places where bytes repeat earlier ones, within Deflate's limits.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

inline constexpr std::size_t longest_repeat = 258;
inline constexpr std::size_t furthest_repeat = 32 << 10;

struct Repeat {
  std::uint32_t start = 0;
  std::uint16_t length = 0;
  std::uint16_t distance = 1;
};

/// Only runs of one byte, which are all that most filtered photos and scans have.
std::vector<Repeat> find_byte_runs(Bytes bytes);

/// At any distance, as in text and patterns. It takes the first that it finds.
std::vector<Repeat> find_repeats(Bytes bytes);

}  // namespace pixkiln::io
