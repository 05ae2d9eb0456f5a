#include "graph/fusion.hpp"

#include <algorithm>
#include <numeric>

#include "base/layout.hpp"

namespace pixkiln::graph {
namespace {

// Past this, compiling takes longer than an intermediate image costs.
constexpr std::size_t most_steps = 256;
// A pointer and an aligned ulong4.
constexpr std::size_t surface_argument_bytes = 64;
// The target and its size.
constexpr std::size_t target_argument_bytes = 96;

bool contains(const std::vector<Node*>& nodes, const Node* node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

std::size_t scalar_bytes(const Node& node) {
  const std::vector<Scalar>& scalars = std::get<Step>(node.work).scalars;
  // Arguments are at least 4 bytes apart, and one of 8 may need as much padding again.
  return std::accumulate(
      scalars.begin(), scalars.end(), std::size_t{0},
      [](std::size_t sum, const Scalar& scalar) { return sum + (scalar.size <= 4 ? 4 : scalar.size + 4); });
}

std::vector<Node*> inputs_outside(const FusedGroup& group, const Node& node) {
  std::vector<Node*> fresh;
  for (const NodePtr& input : node.inputs) {
    if (!contains(group.steps, input.get()) && !contains(group.loads, input.get()) &&
        !contains(fresh, input.get())) {
      fresh.push_back(input.get());
    }
  }
  return fresh;
}

// Turns loads into steps, nearest first, for as long as the kernel's limits allow.
// Returns the bytes that are left for arguments.
std::size_t grow(FusedGroup& group, std::size_t argument_limit) {
  std::size_t scalars = scalar_bytes(*group.steps.front());
  for (std::size_t i = 0; i < group.loads.size() && group.steps.size() < most_steps;) {
    Node* node = group.loads[i];
    if (node->result || !std::holds_alternative<Step>(node->work)) {
      ++i;
      continue;
    }
    const std::vector<Node*> fresh = inputs_outside(group, *node);
    const std::size_t surfaces = group.loads.size() - 1 + fresh.size();
    if (target_argument_bytes + scalars + scalar_bytes(*node) + surfaces * surface_argument_bytes >
        argument_limit) {
      ++i;
      continue;
    }
    scalars += scalar_bytes(*node);
    group.steps.push_back(node);
    group.loads.erase(group.loads.begin() + static_cast<std::ptrdiff_t>(i));
    group.loads.insert(group.loads.end(), fresh.begin(), fresh.end());
  }
  return argument_limit - std::min(argument_limit, target_argument_bytes + scalars +
                                                       group.loads.size() * surface_argument_bytes);
}

void append_in_order(Node* node, const std::vector<Node*>& members, std::vector<Node*>& ordered) {
  if (!contains(members, node) || contains(ordered, node)) return;
  for (const NodePtr& input : node->inputs) append_in_order(input.get(), members, ordered);
  ordered.push_back(node);
}

// A producer joins only if nothing else reads it, since it would then run twice.
bool can_join(const FusedGroup& group, const Node* node) {
  const auto* producer = std::get_if<Producer>(&node->work);
  if (node->result || producer == nullptr) return false;
  if (group.steps.back()->shape.type == Sample::bit && producer->spans.lanes != widest_span) return false;
  std::ptrdiff_t uses = 0;
  for (const Node* step : group.steps) {
    uses += std::count_if(step->inputs.begin(), step->inputs.end(),
                          [&](const NodePtr& input) { return input.get() == node; });
  }
  return uses == node->consumers;
}

}  // namespace

FusedGroup fuse(Node& last) {
  if (!std::holds_alternative<Step>(last.work)) return {.steps = {}, .loads = {}, .producer = &last};
  FusedGroup group{.steps = {&last}, .loads = {}};
  group.loads = inputs_outside(group, last);
  if (!last.device->fuses()) return group;

  const std::size_t room = grow(group, last.device->limits().argument_bytes);
  std::vector<Node*> ordered;
  append_in_order(&last, group.steps, ordered);
  group.steps = std::move(ordered);

  const auto joining = std::find_if(group.loads.begin(), group.loads.end(),
                                    [&](const Node* node) { return can_join(group, node); });
  if (joining != group.loads.end() && room >= std::get<Producer>((*joining)->work).argument_bytes) {
    group.producer = *joining;
    group.loads.erase(joining);
  }
  return group;
}

bool wants_table(const FusedGroup& group) {
  if (group.loads.size() != 1 || !group.loads[0]->device->fuses()) return false;
  const Shape& input = group.loads[0]->shape;
  if (input.type != Sample::u8 && input.type != Sample::i8) return false;
  int cost = 0;
  for (const Node* node : group.steps) {
    const Step& step = std::get<Step>(node->work);
    if (step.mixes_channels && input.channels > 1) return false;
    cost += step.cost;
  }
  return cost >= table_cost;
}

}  // namespace pixkiln::graph
