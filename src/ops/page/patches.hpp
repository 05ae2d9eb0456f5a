// The model sees a few hundred pixels at a time, and in those the empty end of a band looks just like a part
// of a huge letter. So each area of one colour is decided as a whole.
#pragma once

#include "ops/page/analysis.hpp"
#include "ops/page/paper.hpp"

namespace pixkiln::page {

/// Each has a byte for each cell.
struct Patches {
  /// Not 0 where the model's ink is part of a band or a scanner's bed.
  CellMap<std::uint8_t> cleared;
  /// Greys. A darker pixel belongs to a dark shape, which is ink.
  CellMap<std::uint8_t> solid;
  /// A darker pixel belongs to a pale shape, whose outline is ink.
  CellMap<std::uint8_t> outlined;
};

/// `means` are of all the pixels of each cell.
Patches decide_patches(const Analysis& found, const CellMap<Colour>& means, const CellMap<Light>& paper);

}  // namespace pixkiln::page
