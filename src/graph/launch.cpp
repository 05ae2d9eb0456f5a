#include "graph/launch.hpp"

#include <algorithm>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "graph/pointwise.cl.hpp"
#include "graph/sink.hpp"
#include "graph/tabulated.cl.hpp"

namespace pixkiln::graph {
namespace {

// A GPU work-item moves 16 bytes of the widest channel that is in memory.
Spans pointwise_spans(const runtime::Device& device, const FusedGroup& group) {
  const Sample stored = group.steps.back()->shape.type;
  std::size_t widest = sample_bytes(stored);
  for (const Node* load : group.loads) widest = std::max(widest, sample_bytes(load->shape.type));
  return spans_for(device, stored == Sample::bit ? widest_span : static_cast<int>(16 / widest));
}

void launch_tabulated(runtime::Device& device, const Surface& target, Spans spans, FusedGroup group) {
  // To the steps, the table's 256 values come as a producer's pixels would.
  group.producer = group.loads.front();
  group.loads.clear();
  const Surface image = *group.producer->result;
  const Sink sink(target, spans, std::move(group));
  runtime::Program program = sink.start_program(device, "tabulated");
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

std::vector<Surface> input_surfaces(const Node& node) {
  std::vector<Surface> surfaces;
  surfaces.reserve(node.inputs.size());
  for (const NodePtr& input : node.inputs) surfaces.push_back(*input->result);
  return surfaces;
}

}  // namespace

Surface launch(Node& node, FusedGroup group) {
  runtime::Device& device = *node.device;
  if (const auto* task = std::get_if<Task>(&node.work)) return (*task)(device, input_surfaces(node));

  Surface target = allocate(device, node.shape, node.packing);
  if (const Node* first = group.producer) {
    const auto& producer = std::get<Producer>(first->work);
    producer.launch(device, input_surfaces(*first), Sink(target, producer.spans, std::move(group)));
    return target;
  }
  const Spans spans = pointwise_spans(device, group);
  if (wants_table(group)) {
    launch_tabulated(device, target, spans, std::move(group));
    return target;
  }
  const Sink sink(target, spans, std::move(group));
  device.launch(sink.start_program(device, "pointwise").add(kernels::pointwise),
                span_grid(device, spans, node.shape), runtime::Arguments(size_of(node.shape), sink));
  return target;
}

}  // namespace pixkiln::graph
