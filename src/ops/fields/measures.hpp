// What the device measures of fields, for the host's decisions. Frames are planar. Each call waits.
#pragma once

#include "ops/fields/rebuild.hpp"

namespace pixkiln::fields {

/// Whether any part of the current frame has moved between its two fields. If that is
/// `expected`, less evidence will do.
bool is_combed(const Neighbourhood& frames, bool expected);

/// What one frame says of its stretch of the clip. All are 0 where nothing moves.
struct FieldSigns {
  /// From 0 to 1: how plainly its fields show different moments.
  double interlaced = 0;
  /// And how plainly one moment.
  double progressive = 0;
  /// From -1, for plainly bottom field first, to 1.
  double top_first = 0;
};

FieldSigns measure_fields(const Neighbourhood& frames);

/// How a frame follows the one before it. Arrays are for its top and its bottom field.
struct Succession {
  /// From the same field of the frame before: the mean in the block where it is greatest, in 8-bit levels.
  std::array<double, 2> change{};
  /// From 0 to 1: how sure it is that the field fits the earlier frame's other field better than its own.
  std::array<double, 2> fits_previous{};
  /// And that it fits its own better.
  std::array<double, 2> fits_own{};
  /// From 0 to 1: how sure it is that the field changed by noise alone, and the other by more. This sees
  /// motion that is far fainter than the noise, if enough of the picture moves.
  std::array<double, 2> repeats_in_noise{};
  /// Nothing but noise changed.
  bool is_still = false;
};

Succession measure_succession(const Frame& previous, const Frame& current);

}  // namespace pixkiln::fields
