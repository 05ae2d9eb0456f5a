// What the device measures of fields, for the host's decisions. Frames are planar. Each call waits.
#pragma once

#include "ops/fields/rebuild.hpp"

namespace pixkiln::fields {

/// Whether any part of the current frame's first plane has moved between its two fields. If that is
/// `expected`, less evidence will do.
bool is_combed(const Neighbourhood& frames, bool expected);

/// How a frame follows the one before it. Arrays are for its top and its bottom field.
struct Succession {
  /// From the same field of the frame before: the mean in the block where it is greatest, in 8-bit levels.
  std::array<double, 2> change{};
  /// From 0 to 1: how sure it is that the field fits the earlier frame's other field better than its own.
  std::array<double, 2> fits_previous{};
  /// And that it fits its own better.
  std::array<double, 2> fits_own{};
};

Succession measure_succession(const Frame& previous, const Frame& current);

}  // namespace pixkiln::fields
