#include "ops/page/blocks.hpp"

#include <cmath>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"
#include "ops/binary/words.cl.hpp"
#include "ops/binary/words.hpp"
#include "ops/page/pick_blocks.cl.hpp"
#include "ops/page/survey_blocks.cl.hpp"

namespace pixkiln::page {

Blocks survey_blocks(const Image& page, const Image& ink, const Image& near_ink, const Image& ground) {
  const Shape shape{divide_up(page.width(), block_side), divide_up(page.height(), block_side), 4,
                    Sample::i32};
  static_assert(sizeof(Block) == 4 * sizeof(std::int32_t));
  const auto task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Surface& pixels = inputs[0];
    const graph::Spans spans = graph::spans_for(device, widest_span);
    runtime::Program program = graph::start_program(device, "survey_blocks", spans);
    program.define("CHANNELS", pixels.shape.channels);
    graph::add_loader(program, "load_pixels", pixels, spans);
    graph::Surface target = graph::allocate(device, shape);
    device.launch(program.add(kernels::survey_blocks),
                  graph::span_grid(device, spans, {pixels.shape.width, shape.height}),
                  runtime::Arguments(pixels, inputs[1], inputs[2], inputs[3], graph::size_of(pixels.shape),
                                     visible_below, target));
    return target;
  };
  const Download surveyed(graph::make_image(
      "survey_blocks", shape, graph::Task(task),
      {page, graph::in_whole_words(ink), graph::in_whole_words(near_ink), graph::in_whole_words(ground)}));
  return Blocks(surveyed);
}

Image pick_blocks(const Image& ink, const Image& owners, std::uint8_t owner, const Rect& area) {
  const Shape shape{area.width, area.height, 1, Sample::bit};
  const graph::Int2 first{area.x / block_side, area.y / block_side};
  const auto task = [=](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, 1);
    graph::Surface target = graph::allocate(device, shape);
    device.launch(
        graph::start_program(device, "pick_blocks", spans).add(kernels::words).add(kernels::pick_blocks),
        graph::span_grid(device, spans, binary::in_words(shape)),
        runtime::Arguments(inputs[0], inputs[1], owner, first, graph::size_of(shape), target));
    return target;
  };
  return graph::make_image("pick_blocks", shape, graph::Task(task),
                           {graph::with_slack(graph::in_whole_words(ink)), graph::with_slack(owners)});
}

int letter_area(double dpi) {
  // Strokes of 1/75 inch, 1/6 inch long in all.
  constexpr double letters_per_square_inch = 450;
  return static_cast<int>(std::ceil(dpi * dpi / letters_per_square_inch));
}

}  // namespace pixkiln::page
