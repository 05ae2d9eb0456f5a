// The colour of the bare paper at each place, also under ink, tints and pictures.
#pragma once

#include "ops/page/tints.hpp"

namespace pixkiln::page {

using Light = std::array<float, 3>;

/// From the colours of the cells that are paper. A page that has next to none counts as lit evenly by white.
CellMap<Light> find_paper(const CellMap<Colour>& colours, const CellMap<Ground>& kinds);

}  // namespace pixkiln::page
