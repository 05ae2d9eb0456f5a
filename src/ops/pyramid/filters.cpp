#include "ops/pyramid/filters.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/borders.cl.hpp"
#include "ops/pyramid/filters.cl.hpp"
#include "ops/pyramid/halves.cl.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::pyramid {

Shape halved(const Shape& shape) {
  return with_size(shape, divide_up(shape.width, 2), divide_up(shape.height, 2));
}

int fitting_levels(const Shape& shape) {
  constexpr int longest_at_top = 8;
  int levels = 1;
  for (int side = std::min(shape.width, shape.height); side > longest_at_top; side = divide_up(side, 2))
    ++levels;
  return levels;
}

void check_bands(std::string_view operation, int bands) {
  constexpr int most_bands = 64;
  if (bands >= 0 && bands <= most_bands) return;
  throw ArgumentError(fmt::format("{}: bands is {}, and must be from 0 to {}", operation, bands, most_bands));
}

std::vector<std::pair<std::string_view, std::string>> weighing_macros(const runtime::Device& device,
                                                                      Sample weight) {
  return {{"WEIGHT", std::string(graph::cl_type(weight))},
          {"CORRECT_DIVISION", device.limits().correct_division ? "1" : "0"}};
}

void start_filters(runtime::Program& program, graph::Spans spans, bool aligned) {
  program.define("ALIGNED", aligned && !spans.on_cpu() ? 1 : 0).add(kernels::borders).add(kernels::halves);
}

std::string_view filter_sum(graph::Spans spans, Sample type) {
  // 256 times a byte still fits 16 bits, of which a CPU's vectors hold twice as many.
  if (type == Sample::u8 && spans.on_cpu()) return "ushort";
  return is_float(type) ? "float" : "int";
}

void add_filters(runtime::Program& program, graph::Spans spans, std::string_view role, Sample type) {
  program.define("ROLE", role)
      .define("SAMPLE", graph::cl_type(type))
      .define("SUM", filter_sum(spans, type))
      .define("SUM_IS_FLOAT", is_float(type) ? 1 : 0)
      .add(kernels::filters);
}

}  // namespace pixkiln::pyramid
