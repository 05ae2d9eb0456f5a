#pragma once

#include "pixkiln/page.hpp"

namespace pixkiln::page {

Skew skew_of_bits(const Image& bits);

}  // namespace pixkiln::page
