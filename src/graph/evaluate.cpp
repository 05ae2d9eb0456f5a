// The order in which nodes are launched, for real or to explain it.
#include <algorithm>

#include "graph/launch.hpp"
#include "runtime/fork.hpp"

namespace pixkiln {
namespace graph {
namespace {

// Puts on the stack whatever the group reads and that is not there yet.
bool push_missing(const FusedGroup& group, std::vector<NodePtr>& stack) {
  const std::size_t before = stack.size();
  const auto push = [&](const NodePtr& input) {
    if (!input->result) stack.push_back(input);
  };
  for (const Node* step : group.steps) {
    for (const NodePtr& input : step->inputs) {
      if (std::find(group.loads.begin(), group.loads.end(), input.get()) != group.loads.end()) push(input);
    }
  }
  if (group.producer != nullptr)
    std::for_each(group.producer->inputs.begin(), group.producer->inputs.end(), push);
  return stack.size() > before;
}

// A stack instead of recursion, since a chain may be of any length.
template <typename Launched>
void launch_all(const NodePtr& last, Launched launched) {
  std::vector<NodePtr> stack{last};
  while (!stack.empty()) {
    const NodePtr node = stack.back();
    if (!node->result) {
      FusedGroup group = fuse(*node);
      if (push_missing(group, stack)) continue;
      node->result = launch(*node, std::move(group));
      launched(node);
    }
    stack.pop_back();
  }
}

// Takes back the results of a rehearsal, in which nothing was computed.
struct Rehearsed {
  std::vector<NodePtr> nodes;

  ~Rehearsed() {
    for (const NodePtr& node : nodes) node->result.reset();
  }
};

}  // namespace

Surface evaluate(const Image& image) {
  runtime::refuse_forked_child();
  const std::scoped_lock lock(device_of(image).graph_mutex());
  launch_all(image.node(), [](const NodePtr& node) { node->forget_inputs(); });
  return *image.node()->result;
}

}  // namespace graph

std::string explain(const Image& image, const ExplainOptions& options) {
  runtime::refuse_forked_child();
  const std::scoped_lock lock(graph::device_of(image).graph_mutex());
  std::string text;
  const runtime::Rehearsal rehearsal([&](const Launch& launch) {
    text += launch.summary + '\n';
    if (options.source) text += launch.source();
  });
  graph::Rehearsed rehearsed;
  graph::launch_all(image.node(), [&](const graph::NodePtr& node) {
    rehearsed.nodes.push_back(node);
    // Only its layout matters, and a long chain would hold a buffer for every launch.
    node->result->buffer.reset();
  });
  return text;
}

}  // namespace pixkiln
