#include "ops/fields/rebuild.hpp"

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/fields/bwdif.cl.hpp"
#include "ops/fields/missing_rows.cl.hpp"
#include "ops/fields/rebuild.cl.hpp"
#include "ops/fields/weave.cl.hpp"
#include "ops/fields/yadif.cl.hpp"

namespace pixkiln::fields {

namespace {

// With room to align the next one.
std::size_t plane_bytes(const Shape& shape) {
  return round_up<std::size_t>(padded_stride(shape) * shape.height, 256);
}

// The inputs are each plane's previous, current and next image in turn.
std::vector<graph::Surface> launch_rebuild(runtime::Device& device, std::span<const graph::Surface> inputs,
                                           const FrameFormat& format, Method method, KeptField kept) {
  const FrameLayout& layout = layout_of(format.pixels);
  const graph::Spans spans = graph::spans_for(device, layout.depth == 8 ? 8 : 4);
  const std::vector<Shape> shapes = format.plane_shapes();
  std::size_t bytes = 0;
  for (const Shape& shape : shapes) bytes += plane_bytes(shape);
  const runtime::BufferPtr targets = device.allocate(bytes);

  std::vector<graph::Surface> planes;
  std::size_t offset = 0;
  runtime::Arguments arguments;
  for (const Shape& shape : shapes) {
    for (const graph::Surface& input : inputs.subspan(3 * planes.size(), 3)) arguments.add(input);
    arguments.add(planes.emplace_back(graph::Surface{targets, shape, offset, padded_stride(shape)}).place());
    offset += plane_bytes(shape);
  }
  const bool aligned =
      std::ranges::all_of(inputs, [&](const graph::Surface& input) { return input.is_aligned(spans.lanes); });
  arguments.add(targets, graph::size_of(shapes.front()), graph::size_of(shapes.back()), int{kept.top},
                int{kept.first}, int{method == Method::bwdif_within_field}, layout.highest());

  runtime::Program program = graph::start_program(device, "rebuild", spans);
  program.define("SAMPLE", graph::cl_type(layout.type()))
      .define("WORK", spans.on_cpu() && layout.depth == 8 ? "short" : "int")
      .define("PLANES", static_cast<int>(shapes.size()))
      .define("ALIGNED", aligned && !spans.on_cpu() ? 1 : 0)
      .add(kernels::missing_rows)
      .add(method == Method::weave   ? kernels::weave
           : method == Method::yadif ? kernels::yadif
                                     : kernels::bwdif)
      .add(kernels::rebuild);
  runtime::Grid grid = graph::strip_grid(device, shapes.front());
  if (!spans.on_cpu()) {
    grid = {0, static_cast<std::size_t>(device.limits().group_size)};
    for (const Shape& shape : shapes)
      grid.groups +=
          graph::span_grid(device, spans, with_size(shape, shape.width, divide_up(shape.height, 2))).groups;
  }
  device.launch(program, grid, arguments);
  return planes;
}

}  // namespace

Frame rebuild(const Neighbourhood& frames, Method method, KeptField kept) {
  FrameFormat format = frames.current.format();
  format.fields = FieldOrder::progressive;
  std::vector<Image> inputs;
  for (std::size_t plane = 0; plane < frames.current.planes().size(); ++plane) {
    for (const Frame* frame : {&frames.previous, &frames.current, &frames.next})
      inputs.push_back(graph::with_slack(frame->planes()[plane]));
  }
  const graph::Tasks tasks = [=](runtime::Device& device, std::span<const graph::Surface> surfaces) {
    return launch_rebuild(device, surfaces, format, method, kept);
  };
  return {format, graph::make_images("deinterlace", format.plane_shapes(), tasks, inputs)};
}

}  // namespace pixkiln::fields
