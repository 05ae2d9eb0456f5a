#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/binary/masks.hpp"
#include "ops/shapes/distance_across.cl.hpp"
#include "ops/shapes/distance_down.cl.hpp"
#include "pixkiln/components.hpp"

namespace pixkiln {
namespace {

// Further than any paper can be.
constexpr int far_height = 2 * max_side;
// Each work-item is long, so small groups share them among more of a GPU's units.
constexpr int distance_group = 32;
// Of the work-items' scratch together.
constexpr std::size_t most_hull_bytes = std::size_t{256} << 20;

graph::Surface measure_distances(runtime::Device& device, std::span<const graph::Surface> inputs) {
  const Shape& shape = inputs[0].shape;
  graph::Surface target = graph::allocate(device, with_samples(shape, 1, Sample::f32));

  graph::Spans columns = graph::spans_for(device, 1);
  columns.most_items = distance_group;
  runtime::Grid grid = graph::span_grid(device, columns, {shape.width, 1});
  if (columns.on_cpu()) {
    // Wide strips, since each row of one is a new stretch of memory.
    grid.groups =
        std::min<std::size_t>(graph::strip_grid(device, shape).groups, device.choice().device.compute_units);
  }
  device.launch(graph::start_program(device, "distance_down", columns)
                    .define("FAR", far_height)
                    .add(kernels::distance_down),
                grid, runtime::Arguments(inputs[0], graph::size_of(shape), target));

  const graph::Spans rows{device.schedule(), 1, distance_group};
  grid = graph::span_grid(device, rows, {rows.on_cpu() ? shape.width : 1, shape.height});
  const std::size_t group_bytes = grid.group_size * shape.width * 2 * sizeof(std::int64_t);
  grid.groups = std::clamp<std::size_t>(most_hull_bytes / group_bytes, 1, grid.groups);
  device.launch(
      graph::start_program(device, "distance_across", rows)
          .define("FAR", far_height)
          .add(kernels::distance_across),
      grid, runtime::Arguments(graph::size_of(shape), device.allocate(grid.groups * group_bytes), target));
  return target;
}

}  // namespace

PIXKILN_OPERATION(distance, NoOptions) {
  declare.help(
      "Of bits or a mask: f32 with the exact distance to the nearest paper, or infinity if there is none.");
  declare.input("image", binary::mask_types);
  declare.example("", {{.type = Sample::bit}});
  declare.calls(distance);
}

Image distance(const Image& image) {
  return graph::make_image("distance", with_samples(image.shape(), 1, Sample::f32),
                           graph::Task(measure_distances),
                           {graph::in_whole_words(binary::as_bits("distance", image))});
}

}  // namespace pixkiln
