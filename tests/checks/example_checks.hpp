// The parts of the examples' checks that tests/catalog/ builds on.
#pragma once

#include "catalog/signatures.hpp"

namespace pixkiln::checks {

std::vector<HostImage> example_inputs(const catalog::Example& example);

/// The same pixels as an unaligned view into noise, which must never reach a result.
Image view_into_noise(const HostImage& pixels, const Context& context);

std::vector<HostImage> run_fused_on_views(const catalog::Example& example, const std::vector<Image>& views);

/// How far two runs of an example may differ. Its floats start between 0 and 1.
double example_tolerance(Sample type);

/// Runs the example twice, since each way is another program to compile: fused on views, and alone on wrapped
/// memory. Throws an Error if the two differ, and else gives the results.
std::vector<HostImage> check_example(const graph::Signature& operation, const Context& context);

}  // namespace pixkiln::checks
