#include "ops/filter/packs.hpp"

#include "base/layout.hpp"
#include "ops/filter/packs.cl.hpp"

namespace pixkiln::filtering {

runtime::Program start_pack_program(const runtime::Device& device, std::string_view kernel, Sample type) {
  std::string_view key = graph::cl_type(type);
  if (is_float(type)) key = type == Sample::f32 ? "int" : "long";
  runtime::Program program = graph::start_program(device, kernel, graph::spans_for(device, 1));
  program.define("KEY", key)
      .define("REGISTER", type == Sample::f64 ? "long" : "int")
      .define("IS_FLOAT", is_float(type) ? 1 : 0)
      .add(kernels::packs);
  return program;
}

graph::Surface allocate_packs(runtime::Device& device, const Shape& shape) {
  constexpr int widest_pack_bytes = 64;
  const int width = round_up(shape.width, widest_pack_bytes / static_cast<int>(sample_bytes(shape.type)));
  return graph::allocate(device, with_size(shape, width, shape.height))
      .view({0, 0, shape.width, shape.height});
}

runtime::Grid pack_grid(const runtime::Device& device, graph::Int2 size) {
  return graph::span_grid(device, graph::spans_for(device, 1), {size[0], size[1]});
}

}  // namespace pixkiln::filtering
