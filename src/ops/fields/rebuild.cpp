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

}  // namespace

Frame rebuild(const Neighbourhood& frames, Method method, KeptField kept) {
  FrameFormat format = frames.current.format();
  format.fields = FieldOrder::progressive;
  const FrameLayout& layout = layout_of(format.pixels);
  const runtime::DevicePtr& device = frames.current.planes()[0].node()->device;
  const graph::Spans spans = graph::spans_for(*device, layout.depth == 8 ? 8 : 4);

  const std::vector<Shape> shapes = format.plane_shapes();
  std::vector<Image> planes;
  std::size_t bytes = 0;
  for (const Shape& shape : shapes) bytes += plane_bytes(shape);
  const runtime::BufferPtr targets = device->allocate(bytes);
  std::size_t offset = 0;
  runtime::Arguments arguments;
  bool aligned = true;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (const Frame* frame : {&frames.previous, &frames.current, &frames.next}) {
      graph::require_device("deinterlace", *device, {frame->planes()[i]});
      const graph::Surface surface = graph::evaluate(graph::with_slack(frame->planes()[i]));
      aligned = aligned && surface.is_aligned(spans.lanes);
      arguments.add(surface);
    }
    const graph::Surface target{targets, shapes[i], offset, padded_stride(shapes[i])};
    offset += plane_bytes(shapes[i]);
    arguments.add(target.place());
    planes.push_back(graph::from_surface(device, target));
  }
  arguments.add(targets, graph::size_of(shapes.front()), graph::size_of(shapes.back()), int{kept.top},
                int{kept.first}, int{method == Method::bwdif_within_field}, layout.highest());

  runtime::Program program = graph::start_program(*device, "rebuild", spans);
  program.define("SAMPLE", graph::cl_type(layout.type()))
      .define("WORK", spans.on_cpu() && layout.depth == 8 ? "short" : "int")
      .define("PLANES", static_cast<int>(shapes.size()))
      .define("ALIGNED", aligned && !spans.on_cpu() ? 1 : 0)
      .add(kernels::missing_rows)
      .add(method == Method::weave   ? kernels::weave
           : method == Method::yadif ? kernels::yadif
                                     : kernels::bwdif)
      .add(kernels::rebuild);
  runtime::Grid grid = graph::strip_grid(*device, shapes.front());
  if (!spans.on_cpu()) {
    grid = {0, static_cast<std::size_t>(device->limits().group_size)};
    for (const Shape& shape : shapes)
      grid.groups +=
          graph::span_grid(*device, spans, with_size(shape, shape.width, divide_up(shape.height, 2))).groups;
  }
  device->launch(program, grid, arguments);
  return {format, std::move(planes)};
}

}  // namespace pixkiln::fields
