// The checks that go with check_size(). Each throws ArgumentError, naming the limit and how to raise it.
#pragma once

#include "base/declared_options.hpp"
#include "base/layout.hpp"
#include "pixkiln/limits.hpp"

namespace pixkiln {

const DeclaredOptions<Limits>& limit_options();

void check_canvas(std::int64_t width, std::int64_t height);
void check_pages(std::size_t count);

}  // namespace pixkiln
