#pragma once

#include "base/declared_options.hpp"
#include "pixkiln/page.hpp"

namespace pixkiln::page {

const DeclaredOptions<PageOptions>& declared_options();

/// Throws ArgumentError.
void check_options(const PageOptions& options);

}  // namespace pixkiln::page
