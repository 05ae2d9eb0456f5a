// The greatest or least sample in a sliding rectangle, in a few launches whatever its size.
#pragma once

#include "graph/schedule.hpp"

namespace pixkiln::binary {

struct Window {
  /// Of the top left, from the pixel that it is for. Not positive.
  graph::Int2 origin;
  graph::Int2 size;
  bool greatest = true;
  /// What lies outside is 0. Otherwise it does not count.
  bool on_zeros = false;
};

/// Of bits, u8, u16 or f32 in a buffer with slack. The result may have any size.
graph::Surface slide(runtime::Device& device, const graph::Surface& image, const Window& window,
                     graph::Int2 result_size);

}  // namespace pixkiln::binary
