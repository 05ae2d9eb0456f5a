// Decides which nodes share a launch.
#pragma once

#include <vector>

#include "graph/node.hpp"

namespace pixkiln::graph {

/// The steps of one launch, and what they read.
struct FusedGroup {
  /// Each after its inputs; the last is the one that is stored.
  std::vector<Node*> steps;
  /// Read from memory.
  std::vector<Node*> loads;
  /// The kernel that the steps join, if any.
  Node* producer = nullptr;
};

/// The largest group that ends in `last`, a step, within what the device allows a kernel.
FusedGroup fuse(Node& last);

}  // namespace pixkiln::graph
