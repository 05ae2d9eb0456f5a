// Sums of large windows, along the rows and then down the columns.
//
// A line is cut into blocks that are as long as the window. Each window is then the tail of one block and the
// head of the next. Going backwards through a block gives all its tails, and going forwards all its heads, so
// a window costs three additions however long it is. A running sum would be as quick, but it has to subtract:
// floats would drift, and a NaN would stay in it to the end of the line.
#include "ops/blur/box.hpp"

#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "graph/sink.hpp"
#include "ops/blur/box_columns.cl.hpp"
#include "ops/blur/box_rows.cl.hpp"
#include "ops/blur/box_strips.cl.hpp"
#include "ops/blur/mirror_ends.cl.hpp"
#include "ops/blur/reflect.cl.hpp"
#include "ops/colour/nearest_bytes.cl.hpp"
#include "ops/filter/strips.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::blur {
namespace {

// Each type holds its sums of integers exactly, up to the largest window of 2001x2001.
struct SumTypes {
  Sample of_row;
  std::string_view of_window;
  std::size_t window_bytes;
};

SumTypes sum_types(Sample type) {
  if (sample_bytes(type) == 1) return {Sample::i32, "int", sizeof(std::int32_t)};
  if (sample_bytes(type) == 2) return {Sample::i32, "long", sizeof(std::int64_t)};
  const Sample work = graph::float_for(type);
  return {work, graph::cl_type(work), sample_bytes(work)};
}

graph::Surface sum_rows(runtime::Device& device, const graph::Surface& image, int taps) {
  const Shape& shape = image.shape;
  const Sample sum = sum_types(shape.type).of_row;
  graph::Surface sums =
      graph::allocate(device, with_samples(shape, shape.channels, sum), graph::Packing::planar);
  const graph::Spans spans{device.schedule(), 1};
  runtime::Program program = graph::start_program(device, "box_rows", spans);
  program.define("SAMPLE", graph::cl_type(shape.type)).define("ROW_SUM", graph::cl_type(sum));
  const runtime::Grid grid =
      spans.on_cpu() ? graph::strip_grid(device, shape)
                     : graph::span_grid(device, spans, {divide_up(shape.width, taps), shape.height});
  device.launch(program.add(kernels::reflect).add(kernels::box_rows), grid,
                runtime::Arguments(image, graph::size_of(shape), shape.channels, taps, sums));
  return sums;
}

void sum_columns(runtime::Device& device, const graph::Surface& row_sums, Sample type, const BoxOptions& box,
                 const graph::Sink& sink) {
  const Shape& shape = row_sums.shape;
  const graph::Spans spans = sink.spans();
  const SumTypes sums = sum_types(type);
  const Sample work = graph::float_for(type);
  runtime::Program program = sink.start_program(device, "box_columns");
  program.define("ROW_SUM", graph::cl_type(sums.of_row))
      .define("SUM", sums.of_window)
      .define("WORK", graph::cl_type(work))
      .define("CHANNELS", shape.channels);

  const int tasks = divide_up(shape.width, spans.lanes) * divide_up(shape.height, box.height);
  // A CPU has as many strips as so many pixels are worth.
  const runtime::Grid grid =
      graph::span_grid(device, spans, {spans.on_cpu() ? spans.lanes * box.height : 1, tasks});
  const runtime::BufferPtr tails =
      device.allocate(sums.window_bytes * shape.channels * round_up(shape.width, spans.lanes) * shape.height);
  device.launch(program.add(kernels::reflect).add(kernels::box_columns), grid,
                runtime::Arguments(row_sums, graph::size_of(shape), box.height,
                                   graph::scalar_of(work, box.width * box.height).value, tails, sink));
}

}  // namespace

Image mean_by_blocks(const Image& image, const BoxOptions& box) {
  const auto launch = [box](runtime::Device& device, std::span<const graph::Surface> inputs,
                            const graph::Sink& sink) {
    sum_columns(device, sum_rows(device, inputs[0], box.width), inputs[0].shape.type, box, sink);
  };
  // These rare types get no programs of their own.
  Image samples = image;
  if (image.type() == Sample::i8) samples = convert(image, {.to = Sample::i16});
  if (image.type() == Sample::i32) samples = convert(image, {.to = Sample::f64});
  return graph::make_image("box_blur",
                           with_samples(image.shape(), image.channels(), graph::float_for(image.type())),
                           graph::Producer{graph::spans_for(graph::device_of(image), 4), launch}, {samples});
}

Image mean_by_running_sums(const Image& image, const BoxOptions& box) {
  const graph::Task task = [taps = graph::Int2{box.width, box.height}](
                               runtime::Device& device, std::span<const graph::Surface> inputs) {
    const Shape& shape = inputs[0].shape;
    const runtime::Grid grid = filtering::strips_with_run_up(device, shape, taps[1]);
    const int margin = round_up(taps[0] / 2 * shape.channels, widest_span);
    const int pitch = round_up(shape.width * shape.channels, widest_span) + 2 * margin + 2 * widest_span;
    graph::Surface target = graph::allocate(device, shape);
    runtime::Program program = graph::start_program(device, "box_strips", graph::spans_for(device, 1));
    program.define("WORK", "int")
        .add(kernels::reflect)
        .add(kernels::mirror_ends)
        .add(kernels::nearest_bytes)
        .add(kernels::box_strips);
    device.launch(program, grid,
                  runtime::Arguments(inputs[0], graph::size_of(shape), shape.channels, taps,
                                     device.allocate(grid.groups * 3 * pitch * sizeof(std::int32_t)), margin,
                                     pitch, target));
    return target;
  };
  return graph::make_image("box_blur", image.shape(), task, {image});
}

}  // namespace pixkiln::blur
