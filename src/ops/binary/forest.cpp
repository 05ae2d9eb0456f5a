#include "ops/binary/forest.hpp"

#include "ops/binary/pick_components.cl.hpp"
#include "ops/binary/plant_segments.cl.hpp"
#include "ops/binary/segments.cl.hpp"
#include "ops/binary/tally_components.cl.hpp"
#include "ops/binary/unite_segments.cl.hpp"
#include "ops/binary/words.hpp"

namespace pixkiln::binary {

void launch_on_words(runtime::Device& device, const Forest& forest, std::string_view kernel,
                     const std::string_view& text, const runtime::Arguments& arguments) {
  const graph::Spans spans{device.schedule(), 1};
  device.launch(
      graph::start_program(device, kernel, spans).add(kernels::segments).add(text),
      graph::span_grid(device, spans, in_words(forest.image.shape)),
      runtime::Arguments(forest.image, graph::size_of(forest.image.shape), forest.parents, arguments));
}

Forest grow_forest(runtime::Device& device, const graph::Surface& image, Connectivity connectivity) {
  constexpr std::size_t segments_per_word = 16;
  const Shape words = in_words(image.shape);
  const std::size_t bytes = segments_per_word * words.row_bytes() * words.height;
  Forest forest{image, device.allocate(bytes), device.allocate(bytes)};
  launch_on_words(device, forest, "plant_segments", kernels::plant_segments,
                  runtime::Arguments(forest.notes));
  launch_on_words(device, forest, "unite_segments", kernels::unite_segments,
                  runtime::Arguments(connectivity == Connectivity::eight ? 1 : 0));
  return forest;
}

Image pick_components(const Image& seeds, const Image& mask, const SizeFilter& filter) {
  const auto task = [filter](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const Forest forest = grow_forest(device, inputs[0], filter.connectivity);
    graph::Surface target = graph::allocate(device, inputs[0].shape);
    launch_on_words(device, forest, "tally_components", kernels::tally_components,
                    runtime::Arguments(forest.notes, inputs[1]));
    launch_on_words(device, forest, "pick_components", kernels::pick_components,
                    runtime::Arguments(forest.notes, graph::Int2{filter.min_area, filter.max_area}, target));
    return target;
  };
  return graph::make_image("components", mask.shape(), graph::Task(task),
                           {graph::in_whole_words(mask), graph::in_whole_words(seeds)});
}

}  // namespace pixkiln::binary
