#include "graph/launch.hpp"

#include <algorithm>

#include "base/layout.hpp"
#include "graph/chain.hpp"
#include "graph/pixel_access.hpp"
#include "graph/pointwise.cl.hpp"
#include "graph/sink.hpp"
#include "graph/tabulated.cl.hpp"

namespace pixkiln::graph {
namespace {

// A GPU work-item moves 16 bytes of the widest channel that is in memory.
Spans pointwise_spans(const runtime::Device& device, const FusedGroup& group) {
  const Sample stored = group.steps.back().node->shape.type;
  std::size_t widest = sample_bytes(stored);
  for (const Node* load : group.loads) widest = std::max(widest, sample_bytes(load->shape.type));
  return spans_for(device, stored == Sample::bit ? widest_span : static_cast<int>(16 / widest));
}

void launch_tabulated(runtime::Device& device, const Surface& target, Spans spans, const FusedGroup& group) {
  // To the steps, the table's 256 values come as a producer's pixels would.
  const FusedGroup on_values{group.steps, {}, Member{group.loads.front(), nullptr}};
  const Surface& image = group.loads.front()->result();
  const Sink sink(target, spans, on_values);
  runtime::Program program = sink.start_fused_program(device, "tabulated");
  if (device.is_native()) program.otherwise({{}, {}, [&] { return chain_through_table(group, target); }});
  const bool both_interleaved =
      image.shape.channels > 1 && target.shape.channels == image.shape.channels && !target.is_planar();
  program.define("SAMPLE_BY_SAMPLE", spans.on_cpu() && both_interleaved ? 1 : 0)
      .define("INDEX", cl_type(image.shape.type))
      .define("CHANNELS", image.shape.channels)
      .define("RESULT", cl_type(target.shape.type))
      .define("RESULT_CHANNELS", target.shape.channels);
  add_loader(program, "load_pixels", Access(image, spans));
  device.launch(program.add(kernels::tabulated), resident_grid(device, spans, target.shape),
                runtime::Arguments(image, size_of(target.shape), sink));
}

void launch_pointwise(runtime::Device& device, const Surface& target, const FusedGroup& group) {
  const Spans spans = pointwise_spans(device, group);
  if (wants_table(group)) return launch_tabulated(device, target, spans, group);
  const Sink sink(target, spans, group);
  runtime::Program program = sink.start_fused_program(device, "pointwise");
  if (device.is_native()) program.otherwise({{}, {}, [&] { return chain_of(group, target); }});
  device.launch(program.add(kernels::pointwise), span_grid(device, spans, target.shape),
                runtime::Arguments(size_of(target.shape), sink));
}

std::vector<Surface> launch_once(const Node& node, const FusedGroup& group) {
  runtime::Device& device = *node.device;
  if (!group.producer) {
    const Surface target = allocate(device, node.shape, node.packing);
    launch_pointwise(device, target, group);
    return {target};
  }
  const Recipe& first = *group.producer->recipe;
  if (const auto* output = std::get_if<OneResult>(&first.work))
    return {first.inputs[0]->results.at(output->index)};
  std::vector<Surface> inputs(first.inputs.size());
  std::ranges::transform(first.inputs, inputs.begin(), &Node::result);
  if (const auto* task = std::get_if<Task>(&first.work)) return {(*task)(device, inputs)};
  if (const auto* tasks = std::get_if<Tasks>(&first.work)) return (*tasks)(device, inputs);
  const auto& producer = std::get<Producer>(first.work);
  const Surface target = allocate(device, node.shape, node.packing);
  producer.launch(device, inputs, Sink(target, producer.spans, group));
  return {target};
}

}  // namespace

std::vector<Surface> launch(const Node& node, const FusedGroup& group) {
  std::vector<Surface> results;
  runtime::in_fitting_groups([&] { results = launch_once(node, group); });
  return results;
}

}  // namespace pixkiln::graph
