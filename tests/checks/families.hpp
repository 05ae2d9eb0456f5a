// What the files of checks share.
#pragma once

#include "pixkiln/pixkiln.hpp"
#include "tests/checks/checks.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::checks {

using reference::noise;
using reference::paint;
using reference::sample;

void require(bool holds, std::string_view what);
void require_same(std::string_view what, const Image& actual, const HostImage& expected,
                  double tolerance = 0);

std::vector<Check> page_checks();

}  // namespace pixkiln::checks
