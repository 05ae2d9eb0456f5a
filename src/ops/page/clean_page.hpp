#pragma once

#include "pixkiln/page.hpp"

namespace pixkiln::page {

/// Throws ArgumentError.
void check_options(const PageOptions& options);

}  // namespace pixkiln::page
