#pragma once

#include <functional>

#include "base/advice.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::toning {

/// Those whose black and white are known.
inline constexpr Types picture_types{Sample::u8, Sample::u16, Sample::f32, Sample::f64};

/// `work(image)`, for work that takes u8 and u16. Floats of 0 to 1 go through it as u16, and declared alpha
/// stays.
Image in_whole_numbers(const Image& image, const std::function<Image(const Image&)>& work);

}  // namespace pixkiln::toning
