#pragma once

#include <array>

#include "pixkiln/image.hpp"

namespace pixkiln::toning {

/// Of red, green and blue.
using Luma = std::array<double, 3>;

inline constexpr Luma rec601_luma{0.299, 0.587, 0.114};
inline constexpr Luma rec709_luma{0.2126, 0.7152, 0.0722};

/// One channel, from the first three of u8, u16 or floats.
Image weighed_grey(const Image& image, const Luma& weights);

}  // namespace pixkiln::toning
