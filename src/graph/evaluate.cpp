// The order in which nodes are launched, for real or to explain it.
#include <algorithm>

#include "graph/launch.hpp"

namespace pixkiln {
namespace graph {
namespace {

// Puts on the stack whatever the group reads and that is not there yet.
bool push_missing(const FusedGroup& group, std::vector<NodePtr>& stack) {
  const std::size_t before = stack.size();
  const auto push = [&](const NodePtr& input) {
    if (input->results.empty()) stack.push_back(input);
  };
  for (const Member& step : group.steps) {
    for (const NodePtr& input : step.recipe->operands()) {
      if (std::ranges::count(group.loads, input.get()) > 0) push(input);
    }
    std::ranges::for_each(step.recipe->tables(), push);
  }
  if (group.producer) std::ranges::for_each(group.producer->recipe->inputs, push);
  return stack.size() > before;
}

// Under the graph's lock: the group of the next node that can be launched, which is then the stack's last.
// Nothing once the stack is empty. It is a stack instead of recursion, since a chain may be of any length.
std::optional<FusedGroup> plan_next(std::vector<NodePtr>& stack) {
  while (!stack.empty()) {
    if (!stack.back()->results.empty()) {
      stack.pop_back();
    } else if (FusedGroup group = fuse(*stack.back()); !push_missing(group, stack)) {
      return group;
    }
  }
  return std::nullopt;
}

// Tells other threads that need the node to wait for this one.
class Claim {
 public:
  explicit Claim(Node& node) : node_(node) { node_.launching = runtime::process_generation(); }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() {
    node_.launching = 0;
    node_.launching.notify_all();
  }

 private:
  Node& node_;
};

// False if there was nothing left to do.
bool launch_next(std::mutex& graph_mutex, std::vector<NodePtr>& stack) {
  // The group holds the recipes, so what they free is freed after the lock is.
  std::optional<FusedGroup> group;
  std::unique_lock lock(graph_mutex);
  group = plan_next(stack);
  if (!group) return false;
  Node& node = *stack.back();
  if (const int generation = runtime::process_generation(); node.launching == generation) {
    lock.unlock();
    node.launching.wait(generation);
    return true;
  }
  const Claim claim(node);
  lock.unlock();
  std::vector<Surface> results = launch(node, *group);
  lock.lock();
  node.results = std::move(results);
  node.recipe.reset();
  node.launched = true;
  return true;
}

// Takes back the results of a rehearsal, in which nothing was computed.
struct Rehearsed {
  std::vector<NodePtr> nodes;

  ~Rehearsed() {
    for (const NodePtr& node : nodes) node->results.clear();
  }
};

}  // namespace

Surface evaluate(const Image& image) {
  runtime::Device& device = device_of(image);
  device.check_process();
  if (!image.node()->launched) {
    std::vector<NodePtr> stack{image.node()};
    while (launch_next(device.graph_mutex(), stack) && !image.node()->launched) continue;
  }
  return image.node()->result();
}

}  // namespace graph

std::string explain(const Image& image, const ExplainOptions& options) {
  graph::device_of(image).check_process();
  const std::scoped_lock lock(graph::device_of(image).graph_mutex());
  std::string text;
  const runtime::Rehearsal rehearsal([&](const Launch& launch) {
    text += launch.summary + '\n';
    if (options.source) text += launch.source();
  });
  graph::Rehearsed rehearsed;
  std::vector<graph::NodePtr> stack{image.node()};
  while (const std::optional<graph::FusedGroup> group = graph::plan_next(stack)) {
    graph::Node& node = *rehearsed.nodes.emplace_back(stack.back());
    node.results = graph::launch(node, *group);
    // Only their layout matters, and a long chain would hold a buffer for every launch.
    for (graph::Surface& result : node.results) result.buffer.reset();
  }
  return text;
}

}  // namespace pixkiln
