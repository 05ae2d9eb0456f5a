#pragma once

#include <vector>

#include "pixkiln/image.hpp"

namespace pixkiln::thresholding {

/// How often each value occurs in one channel: 256 counts for u8, and 65,536 for u16.
using Counts = std::vector<std::int32_t>;

/// Of each channel of u8 or u16. Waits for the device.
std::vector<Counts> count_values(const Image& image);

}  // namespace pixkiln::thresholding
