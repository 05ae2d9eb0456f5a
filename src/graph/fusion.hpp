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

/// The largest group that ends in `last`, within what the device allows a kernel. Any node but a step is
/// alone in it, as its producer.
FusedGroup fuse(Node& last);

/// Whether the steps are a function of one byte, and dearer than looking it up.
bool wants_table(const FusedGroup& group);

}  // namespace pixkiln::graph
