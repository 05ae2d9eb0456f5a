// Letters that follow each other from left to right, on lines that may be tilted and curved.
#pragma once

#include "ops/page/geometry/marks.hpp"

namespace pixkiln::page {

/// Where the small letters around one letter begin and end, at its middle.
struct LetterBand {
  double top;
  double bottom;
  double slope;

  [[nodiscard]] double height() const { return bottom - top; }
};

struct TextLine {
  std::vector<Glyph> letters;
  /// One for each letter.
  std::vector<LetterBand> bands;

  [[nodiscard]] double length() const { return letters.back().box.right - letters.front().box.left; }
  /// Whether its letters stand in a row as print does, and as the grain of a desk does not.
  [[nodiscard]] bool is_print() const;
};

struct Text {
  std::vector<TextLine> lines;
  /// Of a small letter. 0 if there are no lines.
  double letter_height = 0;
  /// For each glyph, the gap to the nearest letter beside it, or Box::far.
  std::vector<double> gaps;
};

/// A line ends at a gap that is wider than those between words.
Text find_text(const std::vector<Glyph>& glyphs);

/// The text as it is, and after a quarter turn, of the same marks.
struct BothWays {
  BothWays(const Marks& marks, const Perspective& view);

  Text level;
  Text turned;
  /// How many letters have their nearest neighbour in that direction.
  int for_level = 0;
  int for_turned = 0;

  [[nodiscard]] bool is_sideways() const { return for_turned > for_level; }
  [[nodiscard]] const Text& likelier() const { return is_sideways() ? turned : level; }
};

}  // namespace pixkiln::page
