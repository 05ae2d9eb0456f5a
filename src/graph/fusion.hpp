// Decides which nodes share a launch.
#pragma once

#include <vector>

#include "graph/node.hpp"

namespace pixkiln::graph {

/// A node of a group, with the recipe that it had when the group was made.
struct Member {
  const Node* node;
  std::shared_ptr<const Recipe> recipe;

  [[nodiscard]] const Step& step() const { return std::get<Step>(recipe->work); }
};

/// The steps of one launch, and what they read.
struct FusedGroup {
  /// Each after its inputs; the last is the one that is stored.
  std::vector<Member> steps;
  /// Read from memory.
  std::vector<const Node*> loads;
  /// The kernel that the steps join, if any.
  std::optional<Member> producer{};

  [[nodiscard]] bool has_callers_code() const;
};

/// The largest group that ends in `last`, within what the device allows a kernel. Any node but a step is
/// alone in it, as its producer. The caller holds the graph's lock.
FusedGroup fuse(const Node& last);

/// Whether the steps are a function of one byte, and dearer than looking it up.
bool wants_table(const FusedGroup& group);

}  // namespace pixkiln::graph
