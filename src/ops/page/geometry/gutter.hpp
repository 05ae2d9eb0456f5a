// Where the two pages of a spread meet.
#pragma once

#include "ops/page/geometry/text_lines.hpp"
#include "ops/page/geometry/thumbnail.hpp"

namespace pixkiln::page {

struct Gutter {
  Finding finding = Finding::not_needed;
  /// Two places on it, at the top and the bottom of the frame, if the finding is `done`.
  Place top{};
  Place bottom{};

  /// Negative on the left page.
  [[nodiscard]] double right_of(Place at) const {
    return at.x - top.x - (bottom.x - top.x) * (at.y - top.y) / (bottom.y - top.y);
  }
};

/// `glyphs` and `text` are upright within `frame`, and `to_page` leads from there to the whole page.
Gutter find_gutter(const std::vector<Glyph>& glyphs, const Text& text, const Box& frame,
                   const Perspective& to_page, const Thumbnail& thumbnail);

}  // namespace pixkiln::page
