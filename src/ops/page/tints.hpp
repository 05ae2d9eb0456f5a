// What the colours of a page's cells tell about its tints. A cell is black where its colour is not known.
#pragma once

#include "ops/page/blocks.hpp"
#include "ops/page/ground.hpp"

namespace pixkiln::page {

constexpr int grey_of(const Colour& colour) {
  return (colour[0] + 2 * colour[1] + colour[2] + 2) / 4;
}

/// In each channel.
bool is_alike(const Colour& a, const Colour& b, int tolerance);

Colour median_colour(const Region& region, const CellMap<Colour>& colours);

/// As a map or a chart has.
bool has_many_colours(const Region& tint, const CellMap<Colour>& colours);

/// The model takes the middle of a wide, pale tint for paper, and a band that runs off the sheet for a
/// scanner's bed. This makes tints of them again, and paper of what only seems tinted beside white corners.
void complete_tints(CellMap<Ground>& kinds, const CellMap<Colour>& colours);

}  // namespace pixkiln::page
