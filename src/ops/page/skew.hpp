#pragma once

#include "pixkiln/page.hpp"

namespace pixkiln::page {

Skew skew_of_bits(const Image& bits);

/// A smaller tilt harms OCR less than resampling would.
bool worth_rotating(const Skew& skew);

}  // namespace pixkiln::page
