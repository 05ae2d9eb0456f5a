// What the families of cases share.
#pragma once

#include "bench/cases.hpp"
#include "bench/inputs.hpp"
#include "pixkiln/pixkiln.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::bench {

/// Twice the largest cache that we know of, an H200's.
constexpr std::size_t rotated_bytes = std::size_t{120} << 20;

std::size_t bytes_of(const Shape& shape);
void require_equal(const Image& actual, const PixelView& expected, double tolerance = 0);
/// Checks the operation, and then runs it on copies of the input in turn.
Workload image_workload(const Context& context, const HostImage& input, const ImageFunction& operation,
                        const HostImage& expected, double tolerance = 0);

std::vector<Case> page_cases();
std::vector<Case> frame_cases();
std::vector<Case> blend_cases();

}  // namespace pixkiln::bench
