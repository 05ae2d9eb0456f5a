// What can be counted in the odds of ink.
#pragma once

#include <optional>

#include "ops/page/cell_map.hpp"
#include "pixkiln/page.hpp"

namespace pixkiln::page {

/// What a choice of Despeckle means.
struct Strictness {
  /// From these odds on, a pixel is ink.
  std::uint8_t ink;
  /// A mark stays only if it has a pixel with these odds.
  std::uint8_t sure;
  /// A smaller mark is a speck. In squares of the strokes' width.
  double least_area;
};

Strictness strictness_of(Despeckle despeckle);

/// A pixel with lower odds is surely not ink.
inline constexpr std::uint8_t doubtful_odds = 108;

/// Counts of pixels.
struct CellCounts {
  std::uint8_t ink;
  std::uint8_t outline;
  std::uint8_t sure;
  std::uint8_t possible;
};

struct CountedInk {
  Image bits;
  /// CellCounts, on their way to the host.
  Download cells;
};

/// Returns at once.
CountedInk count_ink(const Image& odds, const Strictness& strictness);

class Survey {
 public:
  /// Waits for the device.
  explicit Survey(const CountedInk& counted) : bits_(counted.bits), cells_(counted.cells) {}

  [[nodiscard]] const Image& bits() const { return bits_; }
  [[nodiscard]] const CellMap<CellCounts>& cells() const { return cells_; }

  /// The mean width of the strokes in pixels, if there are enough to tell.
  [[nodiscard]] std::optional<double> stroke() const;
  /// Whether the page is mostly ink, also where it has detail: a negative.
  [[nodiscard]] bool is_mostly_ink() const;
  /// Groups of at least `least_pixels` that may be ink, and are not kept.
  [[nodiscard]] std::vector<Region> doubtful_marks(double least_pixels) const;

 private:
  Image bits_;
  CellMap<CellCounts> cells_;
};

/// One time in fifty, a pixel with these odds is ink. The blurred rim of a stroke has higher ones.
inline constexpr std::uint8_t bare_odds = 80;

/// For each cell and channel, the mean of the pixels with at most these odds, or 0 if there are next to none.
Image average_cells(const Image& page, const Image& odds, std::uint8_t most);

}  // namespace pixkiln::page
