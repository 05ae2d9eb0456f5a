// The smooth changes that make layers meet at their seams.
#pragma once

#include <span>

#include "ops/panorama/grid.hpp"
#include "runtime/device.hpp"

namespace pixkiln::panorama {

/// A window's cells on the device. As an argument it is the buffer and an `int8`, as in windows.cl.
struct DeviceGrid {
  runtime::BufferPtr cells;
  Window window;

  void append_to(runtime::Arguments& arguments) const;
};

/// For each layer, a `float4` for its cells and one more on each side: the change to its colours, then its
/// opacity over the layers before it. Changes reach about 2^levels cells from a seam, and are exactly 0
/// if the layers agree beside their seams. Where colours are `logarithmic`, the change is given as its sinh.
std::vector<DeviceGrid> correction_fields(runtime::Device& device, std::span<const Survey> layers,
                                          const Owners& owners, int levels, bool logarithmic);

}  // namespace pixkiln::panorama
