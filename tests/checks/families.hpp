// What the files of checks share. Sizes are odd and tiny, since Oclgrind interprets every instruction, and
// pixel types are few, since PoCL takes a second to compile each kernel for each.
#pragma once

#include "pixkiln/pixkiln.hpp"
#include "tests/checks/checks.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::checks {

using reference::noise;
using reference::paint;
using reference::sample;

void require(bool holds, std::string_view what);
void require_same(std::string_view what, const Image& actual, const PixelView& expected,
                  double tolerance = 0);
void require_same(std::string_view what, const Image& actual, const HostImage& expected,
                  double tolerance = 0);

std::vector<Check> array_checks();
std::vector<Check> filter_checks();
std::vector<Check> file_checks();
std::vector<Check> page_checks();
std::vector<Check> frame_checks();
std::vector<Check> blend_checks();
std::vector<Check> example_checks();

}  // namespace pixkiln::checks
