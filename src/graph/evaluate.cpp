#include <algorithm>

#include "base/layout.hpp"
#include "graph/pointwise.cl.hpp"
#include "graph/sink.hpp"

namespace pixkiln::graph {
namespace {

// A GPU work-item moves 16 bytes of the widest channel that is in memory.
Spans pointwise_spans(const runtime::Device& device, const FusedGroup& group) {
  const Sample stored = group.steps.back()->shape.type;
  std::size_t widest = sample_bytes(stored);
  for (const Node* load : group.loads) widest = std::max(widest, sample_bytes(load->shape.type));
  return spans_for(device, stored == Sample::bit ? widest_span : static_cast<int>(16 / widest));
}

std::vector<Surface> input_surfaces(const Node& node) {
  std::vector<Surface> surfaces;
  surfaces.reserve(node.inputs.size());
  for (const NodePtr& input : node.inputs) surfaces.push_back(*input->result);
  return surfaces;
}

FusedGroup plan(Node& node) {
  if (std::holds_alternative<Step>(node.work)) return fuse(node);
  return {.steps = {}, .loads = {}, .producer = &node};
}

Surface run(Node& node, FusedGroup group) {
  runtime::Device& device = *node.device;
  if (const auto* task = std::get_if<Task>(&node.work)) return (*task)(device, input_surfaces(node));

  Surface target = allocate(device, node.shape, node.packing);
  if (const Node* first = group.producer) {
    const auto& producer = std::get<Producer>(first->work);
    producer.launch(device, input_surfaces(*first), Sink(target, producer.spans, std::move(group)));
    return target;
  }
  const Spans spans = pointwise_spans(device, group);
  const Sink sink(target, spans, std::move(group));
  device.launch(sink.start_program(device, "pointwise").add(kernels::pointwise),
                span_grid(device, spans, node.shape), runtime::Arguments(size_of(node.shape), sink));
  return target;
}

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

}  // namespace

// A stack instead of recursion, since a chain may be of any length.
Surface evaluate(const Image& image) {
  const std::scoped_lock lock(device_of(image).graph_mutex());
  std::vector<NodePtr> stack{image.node()};
  while (!stack.empty()) {
    const NodePtr node = stack.back();
    if (!node->result) {
      FusedGroup group = plan(*node);
      if (push_missing(group, stack)) continue;
      node->result = run(*node, std::move(group));
      node->forget_inputs();
    }
    stack.pop_back();
  }
  return *image.node()->result;
}

}  // namespace pixkiln::graph
