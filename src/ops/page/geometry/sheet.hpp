// Finds a sheet of paper on a desk or a scanner's bed.
#pragma once

#include "ops/page/geometry/edges.hpp"
#include "ops/page/geometry/text_lines.hpp"

namespace pixkiln::page {

struct Sheet {
  /// In the thumbnail's pixels.
  struct Border {
    Side side;
    /// How far outside the side the paper ends, at each step from the position `from` on.
    double from;
    std::vector<double> bulge;
  };

  /// Clockwise from the top left, in the whole page's pixels.
  std::array<Place, 4> corners;
  /// Four, or fewer where the sheet reaches past the picture.
  std::vector<Border> borders;
  Perspective to_thumbnail;

  /// How far a place of the whole page lies within the borders, in the thumbnail's pixels.
  [[nodiscard]] double depth_of(Place at) const;
};

struct SheetSearch {
  Finding finding;
  /// If the finding is `done`. It holds all lines of print.
  std::optional<Sheet> sheet{};
};

SheetSearch find_sheet(const Analysis& found, const Thumbnail& thumbnail, const Text& text);

}  // namespace pixkiln::page
