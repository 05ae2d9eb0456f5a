#pragma once

#include <vector>

#include "pixkiln/image.hpp"

namespace pixkiln::thresholding {

/// How often each value occurs in one channel.
using Counts = std::vector<std::int32_t>;

/// Of each channel, for a type of 8 or 16 bits: a count for each value from the lowest on. All three
/// functions wait for the device.
std::vector<Counts> count_values(const Image& image);

struct Range {
  double low = 0;
  double high = 1;
};

/// Of all channels' finite samples. If it would be empty, it reaches 0.5 further on both sides, as in NumPy.
Range finite_range(const Image& image);

inline constexpr int most_bins = 65535;

/// Of f32, f64 or i32. The bins divide the range evenly, and the last holds its end too.
std::vector<Counts> count_in_bins(const Image& image, Range range, int bins);

}  // namespace pixkiln::thresholding
