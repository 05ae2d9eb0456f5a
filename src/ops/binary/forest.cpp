#include "ops/binary/forest.hpp"

#include "ops/binary/connect.cl.hpp"
#include "ops/binary/segments.cl.hpp"
#include "ops/binary/words.hpp"

namespace pixkiln::binary {
namespace {

enum class ConnectStage { plant, unite, tally, pick };

void connect(runtime::Device& device, ConnectStage stage, const Forest& forest, const SizeFilter& filter,
             const graph::Surface& seeds, const graph::Surface& target) {
  launch_on_words(device, forest, "connect", kernels::connect,
                  runtime::Arguments(stage, forest.image, seeds, graph::size_of(forest.image.shape),
                                     filter.connectivity == Connectivity::eight ? 1 : 0,
                                     graph::Int2{filter.min_area, filter.max_area}, forest.parents,
                                     forest.notes, target));
}

}  // namespace

void launch_on_words(runtime::Device& device, const Forest& forest, std::string_view kernel,
                     const std::string_view& text, const runtime::Arguments& arguments) {
  const graph::Spans spans{device.schedule(), 1};
  device.launch(graph::start_program(device, kernel, spans).add(kernels::segments).add(text),
                graph::span_grid(device, spans, in_words(forest.image.shape)), arguments);
}

Forest grow_forest(runtime::Device& device, const graph::Surface& image, Connectivity connectivity) {
  constexpr std::size_t segments_per_word = 16;
  const Shape words = in_words(image.shape);
  const std::size_t bytes = segments_per_word * words.row_bytes() * words.height;
  Forest forest{image, device.allocate(bytes), device.allocate(bytes)};
  // These stages have no target, and some buffer must stand in for it.
  const graph::Surface unused{forest.notes, {}};
  for (const ConnectStage stage : {ConnectStage::plant, ConnectStage::unite})
    connect(device, stage, forest, {.connectivity = connectivity}, image, unused);
  return forest;
}

Image pick_components(const Image& seeds, const Image& mask, const SizeFilter& filter) {
  const auto task = [filter](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const Forest forest = grow_forest(device, inputs[0], filter.connectivity);
    graph::Surface target = graph::allocate(device, inputs[0].shape);
    for (const ConnectStage stage : {ConnectStage::tally, ConnectStage::pick})
      connect(device, stage, forest, filter, inputs[1], target);
    return target;
  };
  return graph::make_image("components", mask.shape(), graph::Task(task),
                           {graph::in_whole_words(mask), graph::in_whole_words(seeds)});
}

}  // namespace pixkiln::binary
