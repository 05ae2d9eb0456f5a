#pragma once

#include "pixkiln/threshold.hpp"

namespace pixkiln::thresholding {

/// To bits, from any other type, with a level for each channel. A pixel is ink if any channel is.
Image at_levels(const Image& image, const std::vector<ThresholdOptions>& levels);

}  // namespace pixkiln::thresholding
