// The few colours in which a page's ink is painted.
#pragma once

#include "ops/page/colour_marks.hpp"

namespace pixkiln::page {

struct PaletteInk {
  Colour colour{};
  std::vector<Point> blocks{};
};

/// Each has some blocks. Ordinary print is pure black, however soft or brownish it was scanned.
std::vector<PaletteInk> choose_palette(std::vector<ColourMark> marks, double dpi);

}  // namespace pixkiln::page
