#pragma once

#include "pixkiln/image.hpp"

namespace pixkiln::orientation {

/// A part of what rotate() gives for an image in u8 without alpha. It may reach past the image.
Image rotate_into(const Image& image, double degrees, double background, const Rect& window);

}  // namespace pixkiln::orientation
