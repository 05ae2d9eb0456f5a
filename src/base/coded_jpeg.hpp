// A baseline JPEG whose pixels are still Huffman codes. io/ takes it out of a file, and ops/jpeg/ decodes it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/layout.hpp"

namespace pixkiln {

/// As a file states it, and known to be a prefix code in which no code is all ones.
struct HuffmanCodes {
  /// How many codes have 1, 2, ... 16 bits.
  std::array<std::uint8_t, 16> counts{};
  std::array<std::uint8_t, 256> symbols{};

  bool operator==(const HuffmanCodes&) const = default;
};

/// Grey, or YCbCr whose two chroma components have one block in each MCU, the unit in which blocks are coded.
struct CodedJpeg {
  static constexpr int block_side = 8;

  /// Of the pixels as they are stored, with 1 or 3 channels of u8.
  Shape shape;
  /// Blocks of luma in an MCU.
  int luma_across = 1;
  int luma_down = 1;
  /// For each component, in zigzag order. None is 0.
  std::array<std::array<std::uint16_t, 64>, 3> quantisers{};
  /// Luma's DC and AC, then chroma's.
  std::array<HuffmanCodes, 4> codes{};
  /// The scan, without its restart markers and stuffed zeros.
  std::vector<std::uint8_t> scan{};
  /// Where in `scan` each restart interval ends. All but the last have `interval_mcus`.
  std::vector<std::uint32_t> interval_ends{};
  int interval_mcus = 0;
  /// Exif's number for how the picture is meant to be seen.
  int orientation = 1;
  /// Of the picture as it is meant to be seen.
  Metadata metadata{};

  [[nodiscard]] int mcus_across() const { return divide_up(shape.width, block_side * luma_across); }
  [[nodiscard]] int mcus_down() const { return divide_up(shape.height, block_side * luma_down); }
  [[nodiscard]] int mcus() const { return mcus_across() * mcus_down(); }
  [[nodiscard]] int blocks_per_mcu() const { return luma_across * luma_down + shape.channels - 1; }
  [[nodiscard]] std::size_t blocks() const { return static_cast<std::size_t>(mcus()) * blocks_per_mcu(); }
};

}  // namespace pixkiln
