// Between bits and bytes.
#pragma once

#include <functional>

#include "base/advice.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::binary {

/// What serves as bits: those, and the 0 and 255 of a comparison.
inline constexpr Types mask_types{Sample::bit, Sample::u8};

/// Bits as they are, or ink where one channel of u8 is not 0. Throws ArgumentError for any other image.
Image as_bits(std::string_view operation, const Image& mask);

/// `work(image)`, for work that takes no bits. Those go through it as bytes of 0 and 1.
Image through_bytes(const Image& image, const std::function<Image(const Image&)>& work);

}  // namespace pixkiln::binary
