#include "pixkiln/orientation.hpp"

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/sink.hpp"
#include "ops/orientation/reorient.cl.hpp"

namespace pixkiln {
namespace {

using graph::Int2;

// `across` and `down` are the steps in the image that a step right and down in the result take.
Image reorient(std::string_view operation, const Image& image, Int2 across, Int2 down) {
  constexpr int block = 16;
  const bool sideways = across[0] == 0;
  const Int2 origin{across[0] + down[0] < 0 ? image.width() - 1 : 0,
                    across[1] + down[1] < 0 ? image.height() - 1 : 0};
  const auto launch = [=](runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    const Shape& shape = inputs[0].shape;
    runtime::Program program = sink.start_program(device, "reorient");
    program.define("SAMPLE", graph::cl_type(shape.type))
        .define("IS_BITS", shape.type == Sample::bit ? 1 : 0)
        .define("CHANNELS", shape.channels)
        .define("BLOCK", block);
    const Shape blocks = with_size(shape, sink.shape().width, divide_up(sink.shape().height, block));
    device.launch(program.add(kernels::reorient), graph::span_grid(device, sink.spans(), blocks),
                  runtime::Arguments(inputs[0], origin, across, down, graph::size_of(sink.shape()), sink));
  };
  Metadata metadata = image.metadata();
  if (sideways && metadata.resolution) std::swap(metadata.resolution->x, metadata.resolution->y);
  const graph::Spans spans =
      graph::spans_for(graph::device_of(image), image.type() == Sample::bit ? widest_span : 4);
  return graph::make_image(operation,
                           sideways ? with_size(image.shape(), image.height(), image.width()) : image.shape(),
                           graph::Producer{spans, launch}, {image})
      .with_metadata(std::move(metadata));
}

}  // namespace

PIXKILN_OPERATION(flip, FlipOptions) {
  declare.help("Mirror the image.");
  declare.input("image", any_type);
  declare.choice("axis", &FlipOptions::axis, "horizontal swaps left and right", {"horizontal", "vertical"});
  declare.example("axis=vertical");
  declare.calls(flip);
}

Image flip(const Image& image, const FlipOptions& options) {
  flip_declaration().check(image, options);
  const int sign = options.axis == FlipAxis::horizontal ? -1 : 1;
  return reorient("flip", image, {sign, 0}, {0, -sign});
}

PIXKILN_OPERATION(turn, TurnOptions) {
  declare.help("Turn by right angles.");
  declare.input("image", any_type);
  declare.number("quarters", &TurnOptions::quarters, "Clockwise");
  declare.example("quarters=-1");
  declare.calls(turn);
}

Image turn(const Image& image, const TurnOptions& options) {
  switch (options.quarters & 3) {
    case 1:
      return reorient("turn", image, {0, -1}, {1, 0});
    case 2:
      return reorient("turn", image, {-1, 0}, {0, -1});
    case 3:
      return reorient("turn", image, {0, 1}, {-1, 0});
    default:
      return image;
  }
}

}  // namespace pixkiln
