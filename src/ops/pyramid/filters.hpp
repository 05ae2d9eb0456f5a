// The host's half of filters.cl and weighing.cl, which pyramids and MultiBandBlender share.
#pragma once

#include "graph/sink.hpp"

namespace pixkiln::pyramid {

Shape halved(const Shape& shape);

/// As many as enblend and enfuse take: they halve the shorter side down to 8 pixels.
int fitting_levels(const Shape& shape);

/// Throws ArgumentError for a count that no image could use.
void check_bands(std::string_view operation, int bands);

/// The macros that weighing.cl needs.
std::vector<std::pair<std::string_view, std::string>> weighing_macros(const runtime::Device& device,
                                                                      Sample weight);

/// What all filters of a program need. `aligned` is false if it expands spans at any even `x`.
void start_filters(runtime::Program& program, graph::Spans spans, bool aligned);

/// The OpenCL type in which planes of `type` are filtered.
std::string_view filter_sum(graph::Spans spans, Sample type);

/// Adds filters.cl for planes of `type`, under names that end in `role`.
void add_filters(runtime::Program& program, graph::Spans spans, std::string_view role, Sample type);

}  // namespace pixkiln::pyramid
