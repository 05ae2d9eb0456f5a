#include "ops/binary/words.hpp"

#include "base/layout.hpp"
#include "ops/binary/combine_words.cl.hpp"
#include "ops/binary/words.cl.hpp"

namespace pixkiln::binary {
namespace {

// For a kernel that reads rows as words, past their ends too: the image, or a copy of a view.
Image in_plain_rows(const Image& image) {
  return graph::with_slack(graph::in_whole_words(image));
}

}  // namespace

Shape in_words(const Shape& shape) {
  return {divide_up(shape.width, 32), shape.height, 1, Sample::i32};
}

Image combine(const Image& first, Logic logic, const Image& second) {
  const auto mask = [](bool set) { return set ? ~0U : 0U; };
  const std::array<std::uint32_t, 4> keeps{mask(logic != Logic::only_first), mask(logic != Logic::both),
                                           mask(logic == Logic::either || logic == Logic::all),
                                           mask(logic == Logic::all)};
  const auto task = [keeps](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const Shape& shape = inputs[0].shape;
    const graph::Spans spans = graph::spans_for(device, 1);
    graph::Surface target = graph::allocate(device, shape);
    device.launch(
        graph::start_program(device, "combine_words", spans).add(kernels::words).add(kernels::combine_words),
        graph::span_grid(device, spans, in_words(shape)),
        runtime::Arguments(inputs[0], inputs[1], keeps, graph::size_of(shape), target));
    return target;
  };
  return graph::make_image("combine", first.shape(), graph::Task(task),
                           {in_plain_rows(first), in_plain_rows(second)});
}

}  // namespace pixkiln::binary
