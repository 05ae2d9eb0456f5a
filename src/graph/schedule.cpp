#include "graph/schedule.hpp"

#include <algorithm>

#include "base/layout.hpp"
#include "graph/access.cl.hpp"
#include "graph/bytes.cl.hpp"
#include "graph/prelude.cl.hpp"

namespace pixkiln::graph {

std::string_view cl_type(Sample type) {
  return facts_of(type).opencl_name;
}

Spans spans_for(const runtime::Device& device, int gpu_lanes) {
  return {.schedule = device.schedule(),
          .lanes = device.schedule() == Schedule::cpu ? widest_span : gpu_lanes,
          .precompiled = device.is_native()};
}

std::size_t group_size_for(const runtime::Device& device, Spans spans) {
  return spans.on_cpu() ? 1 : std::min(device.limits().group_size, spans.most_items);
}

runtime::Program start_program(const runtime::Device& device, std::string_view kernel, Spans spans) {
  runtime::Program program(kernel);
  program.define("SCHEDULE_CPU", spans.on_cpu() ? 1 : 0)
      .define("LANES", spans.lanes)
      .define("GROUP_SIZE", static_cast<int>(group_size_for(device, spans)))
      .add(kernels::prelude)
      .add(kernels::access);
  return program;
}

void add_byte_arithmetic(runtime::Program& program, const runtime::Device& device) {
  program.define("NVIDIA_DOT_PRODUCT", device.limits().nvidia_dot_product ? 1 : 0).add(kernels::bytes);
}

runtime::Grid strip_grid(const runtime::Device& device, const Shape& shape) {
  // Several strips a core even out a busy machine; a tiny one is not worth waking a thread for.
  constexpr std::int64_t strips_per_unit = 8;
  constexpr std::int64_t least_pixels = 16384;
  const std::int64_t strips =
      std::min({strips_per_unit * device.choice().device.compute_units, std::int64_t{shape.height},
                divide_up(std::int64_t{shape.width} * shape.height, least_pixels)});
  return {static_cast<std::size_t>(strips), 1};
}

runtime::Grid span_grid(const runtime::Device& device, Spans spans, const Shape& shape) {
  if (spans.on_cpu()) return strip_grid(device, shape);
  const std::size_t group_size = group_size_for(device, spans);
  return {divide_up(divide_up<std::size_t>(shape.width, spans.lanes) * shape.height, group_size), group_size};
}

runtime::Grid resident_grid(const runtime::Device& device, Spans spans, const Shape& shape) {
  runtime::Grid grid = span_grid(device, spans, shape);
  if (spans.on_cpu()) return grid;
  constexpr std::size_t groups_per_unit = 4;
  constexpr std::size_t least_spans_per_item = 4;
  grid.groups = std::min<std::size_t>(divide_up(grid.groups, least_spans_per_item),
                                      groups_per_unit * device.choice().device.compute_units);
  return grid;
}

}  // namespace pixkiln::graph
