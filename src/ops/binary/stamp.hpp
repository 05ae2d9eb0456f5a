// Morphology with a brick of any shape.
#pragma once

#include "pixkiln/morphology.hpp"

namespace pixkiln::binary {

/// A brick's pixels, as runs in its rows. Places count from its origin.
struct Stamp {
  struct Run {
    int x, y, length;
  };

  std::vector<Run> runs;
  /// The furthest that a pixel lies from the origin along each axis.
  int columns = 0;
  int rows = 0;
};

bool is_rectangle(const Brick& brick);

/// Throws ArgumentError for a brick that is empty or too large.
Stamp stamp_of(std::string_view operation, const Brick& brick);

/// Dilates or erodes u8, u16, f32 or f64. What lies outside is 0 if `on_zeros`, and otherwise does not count.
Image apply_stamp(std::string_view operation, const Image& image, const Stamp& stamp, bool dilation,
                  bool on_zeros);

}  // namespace pixkiln::binary
