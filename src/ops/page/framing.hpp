// The one resampling of a page: a turn, or a mesh into which all steps of its geometry are composed.
#pragma once

#include "ops/page/analysis.hpp"

namespace pixkiln::page {

struct Framing {
  double degrees = 0;
  /// In the pixels of the page after it has been turned about its centre. With a mesh only its size counts.
  Rect window;
  /// For remap(), instead of the turn.
  std::optional<Image> mesh{};
  /// Bits of the page's size: what is not part of the result, such as the desk.
  std::optional<Image> hidden{};
  /// The same for each cell: 128 or more if it is hidden.
  std::optional<CellMap<std::uint8_t>> hidden_cells{};

  /// Sets both. The cells are interpolated, which makes the border smooth.
  void hide(CellMap<std::uint8_t> cells, const Analysis& found);
  [[nodiscard]] bool shows(Point cell) const { return !hidden_cells || (*hidden_cells)[cell] < 128; }

  /// Of an image in u8 of the page's size. `background` is from 0 to 1.
  [[nodiscard]] Image applied_to(const Image& image, double background) const;
};

/// The degrees by which a page is straightened, which are 0 for a slight tilt.
double turn_for(const Skew& skew, bool is_bits);

/// The window has the page's size and place, unless that would cut off ink. It is then shifted, and if that
/// is not enough, made larger.
Framing frame(const Analysis& found, double degrees);

}  // namespace pixkiln::page
