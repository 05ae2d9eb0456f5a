#include "graph/fusion.hpp"

#include <algorithm>

#include "base/layout.hpp"

namespace pixkiln::graph {
namespace {

using Nodes = std::vector<const Node*>;

// Past this, compiling takes longer than an intermediate image costs.
constexpr std::size_t most_steps = 256;
// A pointer and an aligned ulong4.
constexpr std::size_t surface_argument_bytes = 64;
// The target and its size.
constexpr std::size_t target_argument_bytes = 96;

bool contains(const Nodes& nodes, const Node* node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

template <typename Kind>
bool is_waiting(const Node& node) {
  return node.results.empty() && std::holds_alternative<Kind>(node.recipe->work);
}

// Of a step's scalars and tables.
std::size_t own_argument_bytes(const Node& node) {
  const Step& step = std::get<Step>(node.recipe->work);
  std::size_t bytes = step.tables * surface_argument_bytes;
  // Arguments are at least 4 bytes apart, and one of 8 may need as much padding again.
  for (const Scalar& scalar : step.scalars) bytes += scalar.size <= 4 ? 4 : scalar.size + 4;
  return bytes;
}

Nodes operands_outside(const Nodes& steps, const Nodes& loads, const Node& node) {
  Nodes fresh;
  for (const NodePtr& input : node.recipe->operands()) {
    if (!contains(steps, input.get()) && !contains(loads, input.get()) && !contains(fresh, input.get()))
      fresh.push_back(input.get());
  }
  return fresh;
}

// Turns loads into steps, nearest first, for as long as the kernel's limits allow.
// Returns the bytes that are left for arguments.
std::size_t grow(Nodes& steps, Nodes& loads, std::size_t argument_limit) {
  std::size_t used = target_argument_bytes + own_argument_bytes(*steps.front());
  for (std::size_t i = 0; i < loads.size() && steps.size() < most_steps;) {
    const Node* node = loads[i];
    if (!is_waiting<Step>(*node)) {
      ++i;
      continue;
    }
    const Nodes fresh = operands_outside(steps, loads, *node);
    const std::size_t surfaces = loads.size() - 1 + fresh.size();
    if (used + own_argument_bytes(*node) + surfaces * surface_argument_bytes > argument_limit) {
      ++i;
      continue;
    }
    used += own_argument_bytes(*node);
    steps.push_back(node);
    loads.erase(loads.begin() + static_cast<std::ptrdiff_t>(i));
    loads.insert(loads.end(), fresh.begin(), fresh.end());
  }
  return argument_limit - std::min(argument_limit, used + loads.size() * surface_argument_bytes);
}

void append_in_order(const Node* node, const Nodes& steps, std::vector<Member>& ordered) {
  if (!contains(steps, node) || std::ranges::count(ordered, node, &Member::node) > 0) return;
  for (const NodePtr& input : node->recipe->operands()) append_in_order(input.get(), steps, ordered);
  ordered.push_back({node, node->recipe});
}

// A producer joins only if nothing else reads it, since it would then run twice.
bool can_join(const FusedGroup& group, const Node* node, std::size_t room) {
  if (!is_waiting<Producer>(*node)) return false;
  const auto& producer = std::get<Producer>(node->recipe->work);
  if (producer.argument_bytes > room) return false;
  if (group.steps.back().node->shape.type == Sample::bit && producer.spans.lanes != widest_span) return false;
  // The native back end has the producer compiled already, and a driver would take a second to do so again.
  if (node->device->is_native() && group.has_callers_code()) return false;
  std::ptrdiff_t uses = 0;
  for (const Member& step : group.steps)
    uses += std::ranges::count(step.recipe->operands(), node, &NodePtr::get);
  return uses == node->consumers;
}

}  // namespace

bool FusedGroup::has_callers_code() const {
  return std::ranges::any_of(steps, [](const Member& member) { return member.step().from_caller; });
}

FusedGroup fuse(const Node& last) {
  if (!is_waiting<Step>(last)) return {.steps = {}, .loads = {}, .producer = Member{&last, last.recipe}};
  Nodes steps{&last};
  FusedGroup group{.steps = {}, .loads = operands_outside(steps, {}, last)};
  const std::size_t room =
      last.device->fuses() ? grow(steps, group.loads, last.device->limits().argument_bytes) : 0;
  group.steps.reserve(steps.size());
  append_in_order(&last, steps, group.steps);

  const auto joining =
      std::ranges::find_if(group.loads, [&](const Node* node) { return can_join(group, node, room); });
  if (joining != group.loads.end()) {
    group.producer = Member{*joining, (*joining)->recipe};
    group.loads.erase(joining);
  }
  return group;
}

bool wants_table(const FusedGroup& group) {
  if (group.loads.size() != 1 || !group.loads[0]->device->fuses()) return false;
  const Shape& input = group.loads[0]->shape;
  if (input.type != Sample::u8 && input.type != Sample::i8) return false;
  int cost = 0;
  for (const Member& member : group.steps) {
    const bool is_source = member.recipe->operands().empty();
    if (is_source || (member.step().mixes_channels && input.channels > 1)) return false;
    cost += member.step().cost;
  }
  return cost >= table_cost;
}

}  // namespace pixkiln::graph
