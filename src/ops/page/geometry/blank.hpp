// Whether a page is empty.
#pragma once

#include <functional>

#include "ops/page/geometry/marks.hpp"

namespace pixkiln::page {

/// Whether it may be something that a person put there: no speck, and no trace of the sheet's edge.
bool is_content(const Glyph& glyph, const Box& frame, double dpi);

/// `done` for an empty page, and `unsure` for one that has only a mark which may be dirt, or faint ones.
/// `holds` tells whether a place of the whole page belongs to this one, and `view` leads from there to
/// `frame`.
Finding find_blank(const Analysis& found, const std::vector<Glyph>& glyphs, const Box& frame,
                   const Perspective& view, const std::function<bool(Place)>& holds);

}  // namespace pixkiln::page
