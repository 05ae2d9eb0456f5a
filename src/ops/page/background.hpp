// What lies behind a page's ink: pictures, tints, and whatever else is visible and was not taken for ink.
#pragma once

#include "ops/page/blocks.hpp"

namespace pixkiln::page {

/// Backs the blocks that show more than stencils can, and clears the `ink` of those that no stencil may
/// cover. Gives each block a `ground`: white if it is not backed, and that of its neighbours where ink hides
/// it.
void plan_background(Blocks& blocks, double dpi);

/// Rectangles that are apart, and together hold all backed blocks. They are counted in blocks.
std::vector<Rect> backed_areas(const Blocks& blocks);

/// That area of the page, which starts at a block's corner, with the ground in place of all that is near ink.
Image without_ink(const Image& page, const Image& near_ink, const Blocks& blocks, const Rect& area);

}  // namespace pixkiln::page
