#pragma once

#include "ops/resample/taps.hpp"

namespace pixkiln::resample {

/// Both passes in one launch. The axes' `from` are the image's size.
Image scale(const Image& image, Filter filter, const Axis& x, const Axis& y);

/// The options with a side of 0 filled in, as a multiple of `unit`. Throws ArgumentError for wrong ones.
ResizeOptions complete(const ResizeOptions& options, int width, int height, int unit);

}  // namespace pixkiln::resample
