#pragma once

#include "ops/resample/taps.hpp"

namespace pixkiln::resample {

/// Both passes in one launch. The axes' `from` are the image's size, and each pass clamps u16 to `highest`.
Image scale(const Image& image, Filter filter, const Axis& x, const Axis& y, int highest = 65535);

/// A launch for each axis that changes, from any type to f32.
Image scale_to_floats(const Image& image, Filter filter, const Axis& x, const Axis& y);

/// The point filter, for samples of 4 or 8 bytes. It copies their bits.
Image scale_by_picking(const Image& image, const Axis& x, const Axis& y);

/// The options with the size of the result, where what follows from the picture is a multiple of `unit`.
/// Throws ArgumentError for wrong ones.
ResizeOptions complete(const ResizeOptions& options, int width, int height, int unit);

}  // namespace pixkiln::resample
