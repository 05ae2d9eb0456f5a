#include "ops/denoise/working.hpp"

#include "base/layout.hpp"
#include "ops/denoise/blocks.cl.hpp"
#include "ops/denoise/match_blocks.cl.hpp"
#include "ops/denoise/working_plane.cl.hpp"
#include "ops/resample/scaler.hpp"

namespace pixkiln::denoising {
namespace {

// How far each level of the pyramid searches, from the finest on. Together they follow 38 pixels a frame.
constexpr std::array search_reaches{2, 2, 8};

Image match_level(const Image& current, const Image& other, int reach, const std::optional<Image>& coarser) {
  const Shape blocks{divide_up(current.width(), block_side), divide_up(current.height(), block_side), 2,
                     Sample::i32};
  const graph::Task task = [blocks, reach](runtime::Device& device, std::span<const graph::Surface> inputs) {
    graph::Spans spans = graph::spans_for(device, block_side);
    // One warp holds the 26 places of a fine level.
    spans.most_items = 32;
    const graph::Surface motion{device.allocate(blocks.row_bytes() * blocks.height), blocks, 0,
                                blocks.row_bytes()};
    const runtime::Grid group_per_block{static_cast<std::size_t>(blocks.width) * blocks.height,
                                        graph::group_size_for(device, spans)};
    device.launch(
        start_working_program(device, "match_blocks", spans).add(kernels::blocks).add(kernels::match_blocks),
        spans.on_cpu() ? graph::strip_grid(device, inputs[0].shape) : group_per_block,
        runtime::Arguments(inputs[0], inputs[1], graph::size_of(inputs[0].shape), reach, inputs.back().buffer,
                           inputs.size() > 2 ? graph::size_of(inputs[2].shape) : graph::Int2{},
                           motion.buffer));
    return motion;
  };
  std::vector inputs{current, other};
  if (coarser) inputs.push_back(*coarser);
  return graph::make_image("denoise", blocks, task, inputs);
}

}  // namespace

runtime::Program start_working_program(const runtime::Device& device, std::string_view kernel,
                                       graph::Spans spans) {
  runtime::Program program = graph::start_program(device, kernel, spans);
  program.define("WORKING_BITS", working_bits).define("MARGIN", margin);
  return program;
}

Image working_plane(const Plane& plane, const std::optional<Image>& motion) {
  const Shape shape = with_samples(plane.image.shape(), 1, Sample::i16);
  const graph::Task task = [shape, depth = plane.depth, shift = plane.shift](
                               runtime::Device& device, std::span<const graph::Surface> inputs) {
    graph::Spans spans = graph::spans_for(device, 8);
    // A span follows one vector, and a block of chroma is half as wide as one of luma.
    spans.lanes = block_side / 2;
    const Shape padded =
        with_size(shape, round_up(shape.width, block_side) + 2 * margin, shape.height + 2 * margin);
    const graph::Surface whole{device.allocate(padded.row_bytes() * padded.height), padded, 0,
                               padded.row_bytes()};
    runtime::Program program = start_working_program(device, "working_plane", spans);
    program.define("SAMPLE", graph::cl_type(inputs[0].shape.type)).add(kernels::working_plane);
    device.launch(program, graph::span_grid(device, spans, padded),
                  runtime::Arguments(inputs[0], graph::size_of(shape), depth, whole, graph::size_of(padded),
                                     int{inputs.size() > 1}, inputs.back().buffer,
                                     graph::size_of(inputs.back().shape), shift));
    return whole.view({margin, margin, shape.width, shape.height});
  };
  std::vector inputs{graph::with_slack(plane.image)};
  if (motion) inputs.push_back(*motion);
  return graph::make_image("denoise", shape, task, inputs);
}

Pyramid pyramid_of(const Plane& luma) {
  const auto halved = [](int side) { return resample::Axis{side, divide_up(side, 2)}; };
  Pyramid levels{working_plane(luma)};
  for (Image image = luma.image; levels.size() < search_reaches.size();) {
    image = resample::scale(image, Filter::bilinear, halved(image.width()), halved(image.height()));
    levels.push_back(working_plane({image, luma.depth}));
  }
  return levels;
}

Image find_motion(const Pyramid& current, const Pyramid& other) {
  Image motion = match_level(current.back(), other.back(), search_reaches.back(), std::nullopt);
  for (std::size_t level = current.size() - 1; level-- > 0;)
    motion = match_level(current[level], other[level], search_reaches.at(level), motion);
  return motion;
}

}  // namespace pixkiln::denoising
