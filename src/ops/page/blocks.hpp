// A page in blocks of 8 by 8 pixels: few enough for the host to decide which layer each belongs to.
#pragma once

#include <array>

#include "ops/page/cell_map.hpp"

namespace pixkiln::page {

inline constexpr int block_side = 8;

using Colour = std::array<std::uint8_t, 3>;
inline constexpr Colour black{0, 0, 0};
inline constexpr Colour white{255, 255, 255};

/// Grain, and the faint halo of blurred print, are lighter than this in all channels.
inline constexpr std::uint8_t visible_below = 216;

/// What the background shows of a block.
enum class Backing : std::uint8_t { nothing, all_but_ink, all };

/// A pixel is bare if it is not near ink. survey_blocks.cl writes these bytes.
struct Block {
  /// Of its ink, if it has any.
  Colour darkest{};
  Colour lightest{};
  /// The mean of its bare pixels, if it has any.
  Colour ground{};
  /// Counts of pixels. A stray one is bare and has a channel below `visible_below`.
  std::uint8_t ink = 0;
  std::uint8_t bare = 0;
  std::uint8_t stray = 0;
  /// `all_but_ink` where it has a picture or tint.
  Backing backing = Backing::nothing;
  /// The ink of its first row, of its last, and of any, with the left pixel in the highest bit.
  std::uint8_t top = 0;
  std::uint8_t bottom = 0;
  std::uint8_t columns = 0;

  [[nodiscard]] bool is_backed() const { return backing != Backing::nothing; }
};

using Blocks = CellMap<Block>;

/// `page` is u8 with one or three channels, and the others are bits of its size. Waits for the device.
Blocks survey_blocks(const Image& page, const Image& ink, const Image& near_ink, const Image& ground);

/// The ink within `area` of the blocks whose entry in `owners`, which is u8, is `owner`. The area starts at a
/// multiple of 32 across and of 8 down.
Image pick_blocks(const Image& ink, const Image& owners, std::uint8_t owner, const Rect& area);

/// The ink of one letter of body text, in pixels.
int letter_area(double dpi);

}  // namespace pixkiln::page
