// blend_layers() along given seams, the slow and obvious way: every level covers the whole canvas.
#pragma once

#include <vector>

#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

struct PlacedLayer {
  /// Integers, with alpha.
  PixelView pixels;
  Point corner;
};

struct SeamedBlend {
  /// For each pixel of the canvas, its layer's number plus 1, or 0.
  PixelView owners;
  /// A cell's width in pixels.
  int cell = 1;
  /// Halvings of the grid.
  int levels = 1;
  bool wraps = false;
};

/// Layers are pasted in the order given.
HostImage blend_along_seams(const std::vector<PlacedLayer>& layers, const SeamedBlend& how);

}  // namespace pixkiln::reference
