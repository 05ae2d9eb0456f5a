#include "ops/shapes/flood.hpp"

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "ops/binary/forest.hpp"
#include "ops/binary/masks.hpp"
#include "ops/binary/words.hpp"
#include "ops/shapes/flood_words.cl.hpp"
#include "pixkiln/morphology.hpp"

namespace pixkiln {

Image shapes::flood(const Image& seeds, const Image& mask, Connectivity connectivity) {
  if (graph::device_of(mask).schedule() != Schedule::cpu)
    return binary::pick_components(seeds, mask, {.connectivity = connectivity});
  const graph::Task task = [connectivity](runtime::Device& device, std::span<const graph::Surface> inputs) {
    constexpr std::size_t runs_per_word = 16;
    const Shape& shape = inputs[0].shape;
    const Shape words = binary::in_words(shape);
    const runtime::Grid grid = graph::strip_grid(device, words);
    graph::Surface reached = graph::allocate_zeroed(device, shape);
    const runtime::BufferPtr waiting =
        device.allocate((runs_per_word * words.width * words.height + grid.groups) * sizeof(graph::Int2));
    const auto launch = [&](runtime::Grid on, std::size_t strips) {
      device.launch(graph::start_program(device, "flood_words", {Schedule::cpu, 1}).add(kernels::flood_words),
                    on,
                    runtime::Arguments(inputs[0], inputs[1], graph::size_of(shape),
                                       connectivity == Connectivity::eight ? 1 : 0, static_cast<int>(strips),
                                       waiting, reached));
    };
    launch(grid, 0);
    if (grid.groups > 1) launch({}, grid.groups);
    return reached;
  };
  return graph::make_image("flood", mask.shape(), task,
                           {graph::in_whole_words(mask), graph::in_whole_words(seeds)});
}

PIXKILN_OPERATION(fill_holes, ComponentOptions) {
  declare.help("Of bits or a mask: ink also on the paper that has no way to the edge. It is SciPy's result.");
  declare.input("image", binary::mask_types);
  declare.choice("connectivity", &ComponentOptions::connectivity,
                 "With 8, ink that meets at a corner closes a hole", {"4", "8"});
  declare.example("", {{.type = Sample::bit}});
  declare.calls(fill_holes);
}

Image fill_holes(const Image& image, const ComponentOptions& options) {
  fill_holes_declaration().check(image, options);
  const Image ink = binary::as_bits("fill_holes", image);
  const Image all = binary::combine(ink, binary::Logic::all, ink);
  const auto without = [&](const Image& part) {
    return binary::combine(all, binary::Logic::only_first, part);
  };
  const Image edge = without(erode(all));
  const bool ink_takes_corners = options.connectivity == Connectivity::eight;
  return without(
      shapes::flood(edge, without(ink), ink_takes_corners ? Connectivity::four : Connectivity::eight));
}

}  // namespace pixkiln
