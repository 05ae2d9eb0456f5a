#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "graph/pixel_access.hpp"
#include "graph/sink.hpp"
#include "ops/resample/pick_nearest.cl.hpp"
#include "ops/resample/plan.hpp"
#include "ops/resample/resize_floats.cl.hpp"
#include "ops/resample/scaler.hpp"
#include "runtime/transfers.hpp"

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

Image scale_by_picking(const Image& image, const Axis& x, const Axis& y) {
  const Shape shape = with_size(image.shape(), x.to, y.to);
  const graph::Task task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const auto nearest = [&](const Axis& axis) {
      return *device.remember<runtime::BufferPtr>(fmt::format("nearest {} {}", axis.from, axis.to), [&] {
        const Taps taps = make_taps(Filter::point, axis, Precision::floating);
        return runtime::copy_to_device(device, std::as_bytes(std::span(taps.first)));
      });
    };
    const graph::Spans spans{device.schedule(), 1};
    graph::Surface target = graph::allocate(device, shape);
    device.launch(graph::start_program(device, "pick_nearest", spans).add(kernels::pick_nearest),
                  graph::span_grid(device, spans, shape),
                  runtime::Arguments(inputs[0], static_cast<int>(pixel_bytes(shape) / sizeof(std::uint32_t)),
                                     nearest(x), nearest(y), graph::size_of(shape), target));
    return target;
  };
  return graph::make_image("resize", shape, task, {image});
}

Image scale_to_floats(const Image& image, Filter filter, const Axis& x, const Axis& y) {
  // The horizontal pass gathers its samples, so it gets the fewer rows.
  if (y.scale() < 1) return float_pass(float_pass(image, filter, y, false), filter, x, true);
  return float_pass(float_pass(image, filter, x, true), filter, y, false);
}

}  // namespace pixkiln::resample
