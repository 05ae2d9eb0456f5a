// Which way up a page's text stands.
#pragma once

#include "ops/page/geometry/text_lines.hpp"

namespace pixkiln::page {

struct Uprightness {
  /// The clockwise turns that most likely set the text upright.
  int quarters = 0;
  bool is_sure = false;
};

/// Of the marks as `view` shows them, and their text.
Uprightness find_upright(const Marks& marks, const Perspective& view, const BothWays& text);

}  // namespace pixkiln::page
