#pragma once

#include "pixkiln/blur.hpp"

namespace pixkiln::blur {

/// The mean of each window as f32, or f64 for i32 and f64, in a time that does not depend on the window.
Image mean_by_blocks(const Image& image, const BoxOptions& box);

/// The same for u8 in the CPU schedule, rounded to u8.
Image mean_by_running_sums(const Image& image, const BoxOptions& box);

}  // namespace pixkiln::blur
