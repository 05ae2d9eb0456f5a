#include "base/layout.hpp"
#include "graph/node.hpp"
#include "graph/pixel_access.hpp"
#include "graph/sink.hpp"
#include "ops/resample/plan.hpp"
#include "ops/resample/resize_floats.cl.hpp"
#include "ops/resample/scaler.hpp"

namespace pixkiln::resample {
namespace {

Image float_pass(const Image& image, Filter filter, const Axis& axis, bool horizontal) {
  if (axis.changes_nothing()) return image;
  const Shape shape{horizontal ? axis.to : image.width(), horizontal ? image.height() : axis.to,
                    image.channels(), Sample::f32};
  const auto launch = [=, taps = float_taps_for(graph::device_of(image), filter, axis)](
                          runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    runtime::Program program = sink.start_program(device, "resize_floats");
    program.define("SAMPLE", graph::cl_type(inputs[0].shape.type))
        .define("CHANNELS", shape.channels)
        .define("HORIZONTAL", horizontal ? 1 : 0);
    if (!horizontal) graph::add_loader(program, "load_pixels", inputs[0], sink.spans());
    device.launch(
        program.add(kernels::resize_floats), graph::span_grid(device, sink.spans(), shape),
        runtime::Arguments(inputs[0], *taps, round_up(axis.to, widest_span), graph::size_of(shape), sink));
  };
  return graph::make_image("resize", shape,
                           graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {image});
}

}  // namespace

Image scale_to_floats(const Image& image, Filter filter, const Axis& x, const Axis& y) {
  // The horizontal pass gathers its samples, so it gets the fewer rows.
  if (y.scale() < 1) return float_pass(float_pass(image, filter, y, false), filter, x, true);
  return float_pass(float_pass(image, filter, x, true), filter, y, false);
}

}  // namespace pixkiln::resample
