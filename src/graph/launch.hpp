#pragma once

#include "graph/fusion.hpp"

namespace pixkiln::graph {

/// Starts the work of one node, with the group that fuse() gave it, and returns its results. All that it
/// reads has been evaluated.
std::vector<Surface> launch(const Node& node, const FusedGroup& group);

}  // namespace pixkiln::graph
