#pragma once

#include "graph/fusion.hpp"

namespace pixkiln::graph {

/// Starts the work of one node, with the group that fuse() gave it. All that it reads has been evaluated.
Surface launch(Node& node, FusedGroup group);

}  // namespace pixkiln::graph
