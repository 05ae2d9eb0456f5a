#include "ops/pyramid/levels.hpp"

#include <fmt/core.h>

#include "base/layout.hpp"
#include "ops/pyramid/accumulate.cl.hpp"
#include "ops/pyramid/change_level.cl.hpp"
#include "ops/pyramid/clear_area.cl.hpp"
#include "ops/pyramid/collapse.cl.hpp"
#include "ops/pyramid/filters.cl.hpp"
#include "ops/pyramid/weighing.cl.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::pyramid {
namespace {

using graph::cl_type;
using graph::size_of;

// Gives the program reduced() and expanded() of filters.cl, for planes of `type`.
void add_filters(runtime::Program& program, graph::Spans spans, Sample type) {
  std::string_view sum = is_float(type) ? "float" : "int";
  // 256 times a byte still fits 16 bits, of which a CPU's vectors hold twice as many.
  if (type == Sample::u8 && spans.on_cpu()) sum = "ushort";
  program.define("SAMPLE", cl_type(type)).define("SUM", sum).define("SUM_IS_FLOAT", is_float(type) ? 1 : 0);
  program.add(kernels::filters);
}

void change_level(runtime::Device& device, std::string_view filter, const Surface& level, const Sink& sink) {
  runtime::Program program = sink.start_program(device, "change_level");
  program.define("FILTER", filter).define("CHANNELS", level.shape.channels);
  add_filters(program, sink.spans(), level.shape.type);
  device.launch(program.add(kernels::change_level), graph::span_grid(device, sink.spans(), sink.shape()),
                runtime::Arguments(level, size_of(level.shape), size_of(sink.shape()), sink));
}

void add_weighing(runtime::Program& program, const runtime::Device& device, const Accumulator& level) {
  program.define("CHANNELS", level.sums.shape.channels);
  for (const auto& [macro, value] : weighing_macros(device, level.totals.shape.type)) {
    program.define(macro, value);
  }
  program.add(kernels::weighing);
}

// A kernel takes a size of zero for "no coarser level", and any surface in its place.
runtime::Arguments coarser_arguments(const std::optional<Surface>& coarser, const Surface& unused) {
  return coarser ? runtime::Arguments(*coarser, size_of(coarser->shape))
                 : runtime::Arguments(unused, graph::Int2{});
}

}  // namespace

graph::Spans level_spans(const runtime::Device& device, Sample type) {
  return graph::spans_for(device, is_float(type) ? 4 : 8);
}

Shape halved(const Shape& shape) {
  return with_size(shape, divide_up(shape.width, 2), divide_up(shape.height, 2));
}

void check_bands(std::string_view operation, int bands) {
  constexpr int most_bands = 64;
  if (bands >= 0 && bands <= most_bands) return;
  throw ArgumentError(fmt::format("{}: bands is {}, and must be from 0 to {}", operation, bands, most_bands));
}

std::vector<std::pair<std::string_view, std::string>> weighing_macros(const runtime::Device& device,
                                                                      Sample weight) {
  return {{"WEIGHT", std::string(cl_type(weight))},
          {"CORRECT_DIVISION", device.limits().correct_division ? "1" : "0"}};
}

void reduce(runtime::Device& device, const Surface& level, const Sink& sink) {
  change_level(device, "reduced", level, sink);
}

void expand(runtime::Device& device, const Surface& level, const Sink& sink) {
  change_level(device, "expanded", level, sink);
}

Surface reduce(runtime::Device& device, const Surface& level) {
  Surface coarser = graph::allocate(device, halved(level.shape), graph::Packing::planar);
  reduce(device, level, Sink(coarser, level_spans(device, level.shape.type)));
  return coarser;
}

Accumulator Accumulator::make(runtime::Device& device, const Shape& sums, Sample weight) {
  const Shape roomy = with_size(sums, sums.width + widest_span, sums.height);
  const Accumulator whole{graph::allocate(device, roomy, graph::Packing::planar),
                          graph::allocate(device, with_samples(roomy, 1, weight))};
  return whole.view({0, 0, sums.width, sums.height});
}

void clear(runtime::Device& device, const Accumulator& area) {
  const graph::Spans spans = level_spans(device);
  runtime::Program program = graph::start_program(device, "clear_area", spans);
  add_weighing(program, device, area);
  device.launch(program.add(kernels::clear_area), graph::span_grid(device, spans, area.sums.shape),
                runtime::Arguments(size_of(area.sums.shape), area.sums, area.totals));
}

void accumulate(runtime::Device& device, const Surface& level, const std::optional<Surface>& coarser,
                const Surface& weights, const Accumulator& into, const Rect& blank) {
  const graph::Spans spans = level_spans(device);
  runtime::Program program = graph::start_program(device, "accumulate", spans);
  add_filters(program, spans, level.shape.type);
  add_weighing(program, device, into);
  const bool aligned =
      !spans.on_cpu() && into.sums.is_aligned(spans.lanes) && into.totals.is_aligned(spans.lanes);
  program.define("CANVAS_ALIGNED", aligned ? 1 : 0);
  device.launch(
      program.add(kernels::accumulate), graph::span_grid(device, spans, level.shape),
      runtime::Arguments(level, weights, size_of(level.shape), coarser_arguments(coarser, level), into.sums,
                         into.totals,
                         std::array{blank.x, blank.y, blank.x + blank.width, blank.y + blank.height}));
}

void collapse(runtime::Device& device, const Accumulator& level, const std::optional<Surface>& coarser,
              Uncovered uncovered, const Sink& sink) {
  runtime::Program program = sink.start_program(device, "collapse");
  add_filters(program, sink.spans(), level.sums.shape.type);
  add_weighing(program, device, level);
  device.launch(program.add(kernels::collapse), graph::span_grid(device, sink.spans(), sink.shape()),
                runtime::Arguments(level.sums, level.totals, size_of(sink.shape()),
                                   coarser_arguments(coarser, level.sums),
                                   uncovered == Uncovered::zeroed ? 1 : 0, sink));
}

Surface collapse(runtime::Device& device, const Accumulator& level, const std::optional<Surface>& coarser) {
  Surface result = graph::allocate(device, level.sums.shape, graph::Packing::planar);
  collapse(device, level, coarser, Uncovered::kept, Sink(result, level_spans(device)));
  return result;
}

}  // namespace pixkiln::pyramid
