// Whether a string goes on is a branch that no processor can predict, and each step waits for the table. So
// there is no branch, and a strip is cut into parts whose steps overlap. Each part starts with a clear code.
#include "io/tiff_lzw_encoder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/layout.hpp"

namespace pixkiln::io {
namespace lzw_encoding {

constexpr std::uint32_t clear_code = 256;
constexpr std::uint32_t end_code = 257;
constexpr std::uint32_t first_free_code = 258;
// The table is cleared where libtiff clears it.
constexpr std::uint32_t full_table = 4094;
constexpr int code_bits = 12;
constexpr std::uint32_t code_mask = (1 << code_bits) - 1;
// A string whose slot another takes is forgotten, which costs a little size and nothing else.
constexpr std::uint32_t slots = 1 << 14;
// Matches no string, since no code is that high.
constexpr std::uint32_t empty_slot = ~0U;

// Turns bytes into codes. It has no table of its own, so that all of it can stay in registers.
struct Matcher {
  // A slot holds the last byte of a string, the code of the rest, and its own code.
  std::uint32_t* table;
  std::uint16_t* codes;
  std::uint32_t string;
  std::uint32_t next_code = first_free_code;

  struct Lookup {
    std::uint32_t byte;
    std::uint32_t* slot;
    std::uint32_t content;
  };

  [[nodiscard]] Lookup look_up(std::uint32_t byte) const {
    constexpr std::uint32_t golden = 10125;
    std::uint32_t* slot = &table[(string ^ byte * golden) % slots];
    return {byte, slot, *slot};
  }

  void add(const Lookup& lookup) {
    const auto [byte, slot, content] = lookup;
    const std::uint32_t key = (byte << code_bits | string) << code_bits;
    const std::uint32_t found = content ^ key;
    const std::uint32_t is_new = found > code_mask ? 1 : 0;
    const std::uint32_t if_new = 0 - is_new;
    *slot = key | (found ^ ((found ^ next_code) & if_new));
    *codes = static_cast<std::uint16_t>(string);
    codes += is_new;
    next_code += is_new;
    string = found ^ ((found ^ byte) & if_new);
  }

  // How many bytes it can take before the table might be full.
  std::size_t make_room() {
    if (next_code == full_table) {
      *codes++ = clear_code;
      std::memset(table, static_cast<std::uint8_t>(empty_slot), slots * sizeof *table);
      next_code = first_free_code;
    }
    return full_table - next_code;
  }
};

// Codes grow wider with the decoder's table, one code early.
class Packer {
 public:
  explicit Packer(std::uint8_t* bytes) : end_(bytes) {}

  void add(std::uint32_t code) {
    bits_ = bits_ << width_ | code;
    count_ += width_;
    const auto front = static_cast<std::uint32_t>(bits_ << (32 - count_));
    end_[0] = static_cast<std::uint8_t>(front >> 24);
    end_[1] = static_cast<std::uint8_t>(front >> 16);
    end_[2] = static_cast<std::uint8_t>(front >> 8);
    end_ += count_ / 8;
    count_ %= 8;
    if (code == clear_code) {
      next_code_ = first_free_code;
      width_ = first_width;
    } else if (++next_code_ == 1U << width_) {
      ++width_;
    }
  }

  [[nodiscard]] std::uint8_t* end() const { return end_ + (count_ > 0 ? 1 : 0); }

 private:
  static constexpr int first_width = 9;

  std::uint8_t* end_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
  int width_ = first_width;
  std::uint32_t next_code_ = first_free_code;
};

struct Scratch {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint32_t> tables;
  std::vector<std::uint16_t> codes;
  std::vector<std::uint8_t> packed;
};

template <std::size_t parts>
std::vector<std::uint8_t> encode(Scratch& scratch) {
  const std::span<const std::uint8_t> bytes(scratch.bytes);
  const std::size_t length = bytes.size() / parts;
  // For a code from each byte, the rest that the last part takes, and the clear codes.
  const std::size_t room = length + length / (full_table - first_free_code) + 2 * parts + 2;
  auto& [_, tables, codes, packed] = scratch;
  tables.assign(parts * slots, empty_slot);
  codes.resize(parts * room);
  // A code has two bytes at most, and the packer writes a little ahead.
  packed.resize(2 * (parts * room + 4));
  std::array<Matcher, parts> matchers{};
  for (std::size_t i = 0; i < parts; ++i)
    matchers[i] = {&tables[i * slots], &codes[i * room], bytes[i * length]};

  for (std::size_t at = 1; at < length;) {
    std::size_t end = length;
    for (Matcher& matcher : matchers) end = std::min(end, at + matcher.make_room());
    std::array<Matcher, parts> running = matchers;
    for (; at < end; ++at) {
      // All loads come first, since a load may have to wait for the addresses of the stores before it.
      std::array<Matcher::Lookup, parts> lookups{};
#pragma GCC unroll 4
      for (std::size_t i = 0; i < parts; ++i) lookups[i] = running[i].look_up(bytes[i * length + at]);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < parts; ++i) running[i].add(lookups[i]);
    }
    matchers = running;
  }
  for (const std::uint8_t byte : bytes.subspan(parts * length)) {
    matchers.back().make_room();
    matchers.back().add(matchers.back().look_up(byte));
  }

  Packer packer(packed.data());
  for (std::size_t i = 0; i < parts; ++i) {
    matchers[i].make_room();
    packer.add(clear_code);
    for (const std::uint16_t code : std::span(&codes[i * room], matchers[i].codes)) packer.add(code);
    packer.add(matchers[i].string);
  }
  packer.add(end_code);
  return {packed.data(), packer.end()};
}

template <typename T>
void subtract_left(const T* row, std::size_t count, std::size_t channels, std::uint8_t* to) {
  // In blocks of a fixed size, which the compiler turns into vectors.
  constexpr std::size_t block = 32;
  std::memcpy(to, row, channels * sizeof(T));
  std::array<T, block> steps{};
  std::size_t at = channels;
  for (; at + block <= count; at += block) {
    for (std::size_t i = 0; i < block; ++i) steps[i] = static_cast<T>(row[at + i] - row[at + i - channels]);
    std::memcpy(to + at * sizeof(T), steps.data(), sizeof steps);
  }
  for (std::size_t i = at; i < count; ++i) steps[i - at] = static_cast<T>(row[i] - row[i - channels]);
  std::memcpy(to + at * sizeof(T), steps.data(), (count - at) * sizeof(T));
}

}  // namespace lzw_encoding

std::vector<std::uint8_t> encode_lzw_strip(const PixelView& rows) {
  const Shape& shape = rows.shape;
  const std::size_t row_bytes = shape.row_bytes();
  const std::size_t size = row_bytes * shape.height;
  // Fresh memory for each strip would take half as long again as the coding.
  thread_local lzw_encoding::Scratch scratch;
  scratch.bytes.resize(size);
  for (int y = 0; y < shape.height; ++y) {
    std::uint8_t* to = &scratch.bytes[y * row_bytes];
    if (sample_bytes(shape.type) == 1) {
      lzw_encoding::subtract_left(rows.row(y), row_bytes, shape.channels, to);
    } else if (sample_bytes(shape.type) == 2) {
      lzw_encoding::subtract_left(rows.row<std::uint16_t>(y), row_bytes / 2, shape.channels, to);
    } else {
      std::memcpy(to, rows.row(y), row_bytes);
    }
  }
  // Each part has to learn its strings anew, which a short one would not repay.
  constexpr std::size_t least_to_cut = 1 << 16;
  if (size < least_to_cut) return lzw_encoding::encode<1>(scratch);
  return lzw_encoding::encode<4>(scratch);
}

}  // namespace pixkiln::io
