#include "pixkiln/morphology.hpp"

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/binary/window.hpp"

namespace pixkiln {
namespace {

void takes_brick(graph::Declaration<Brick>& declare) {
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
  declare.number("width", &Brick::width, "Of the brick", 1, 2 * max_side);
  declare.number("height", &Brick::height, "Of the brick", 1, 2 * max_side);
  declare.choice("boundary", &Brick::boundary, "Erosion of bits finds paper outside, or if symmetric ink",
                 {"asymmetric", "symmetric"});
}

graph::Reach reach_of_one_pass(const Brick& brick) {
  return {brick.width / 2, brick.height / 2};
}

graph::Reach reach_of_two_passes(const Brick& brick) {
  return {brick.width - 1, brick.height - 1};
}

// A window that reaches past the image from every pixel finds no more by reaching further.
binary::Window window_of(const Shape& shape, const Brick& brick, bool dilation) {
  binary::Window window{
      {}, {}, dilation, shape.type == Sample::bit && brick.boundary == Boundary::asymmetric};
  for (const int axis : {0, 1}) {
    const int length = axis == 0 ? brick.width : brick.height;
    const int side = graph::size_of(shape).at(axis);
    const int before = dilation ? (length - 1) / 2 : length / 2;
    window.origin.at(axis) = -std::min(before, side);
    window.size.at(axis) = std::min(before, side) + 1 + std::min(length - 1 - before, side);
  }
  return window;
}

template <typename Work>
Image brick_task(std::string_view operation, const Image& image, Work work) {
  const auto task = [work](runtime::Device& device, std::span<const graph::Surface> inputs) {
    return work(device, inputs[0]);
  };
  return graph::make_image(operation, image.shape(), graph::Task(task), {graph::with_slack(image)});
}

Image with_brick(std::string_view operation, const Image& image, const Brick& brick, bool dilation) {
  const binary::Window window = window_of(image.shape(), brick, dilation);
  return brick_task(operation, image, [window](runtime::Device& device, const graph::Surface& input) {
    return binary::slide(device, input, window, graph::size_of(input.shape));
  });
}

}  // namespace

PIXKILN_OPERATION(dilate, Brick) {
  declare.help("Grow the ink of bits, or what is bright.");
  takes_brick(declare);
  declare.reach(reach_of_one_pass);
  declare.example("width=5,height=3", {{.type = Sample::bit}});
  declare.variant("width=41");
  declare.calls(dilate);
}

Image dilate(const Image& image, const Brick& brick) {
  dilate_declaration().check(image, brick);
  return with_brick("dilate", image, brick, true);
}

PIXKILN_OPERATION(erode, Brick) {
  declare.help("Shrink the ink of bits, or what is bright.");
  takes_brick(declare);
  declare.reach(reach_of_one_pass);
  declare.example("width=3,height=2", {{.type = Sample::bit}});
  declare.calls(erode);
}

Image erode(const Image& image, const Brick& brick) {
  erode_declaration().check(image, brick);
  return with_brick("erode", image, brick, false);
}

PIXKILN_OPERATION(open, Brick) {
  declare.help("Erode, then dilate: keep what the brick fits in.");
  takes_brick(declare);
  declare.reach(reach_of_two_passes);
  declare.example("width=3,height=2", {{.type = Sample::bit}});
  declare.calls(open);
}

Image open(const Image& image, const Brick& brick) {
  open_declaration().check(image, brick);
  return with_brick("open", with_brick("open", image, brick, false), brick, true);
}

PIXKILN_OPERATION(close, Brick) {
  declare.help("Dilate, then erode: fill gaps narrower than the brick.");
  takes_brick(declare);
  declare.reach(reach_of_two_passes);
  declare.example("width=5,height=3", {{.type = Sample::bit}});
  declare.calls(close);
}

Image close(const Image& image, const Brick& brick) {
  close_declaration().check(image, brick);
  return with_brick("close", with_brick("close", image, brick, true), brick, false);
}

PIXKILN_OPERATION(close_safe, Brick) {
  declare.help("Close, and lose nothing at the border.");
  takes_brick(declare);
  declare.reach(reach_of_two_passes);
  declare.example("width=5,height=3", {{.type = Sample::bit}});
  declare.calls(close_safe);
}

Image close_safe(const Image& image, const Brick& brick) {
  close_safe_declaration().check(image, brick);
  if (brick.boundary == Boundary::symmetric) return close(image, brick);
  // All bricks from the image's size on close it alike.
  const graph::Int2 size{std::min(brick.width, image.width()), std::min(brick.height, image.height())};
  return brick_task("close_safe", image, [size](runtime::Device& device, const graph::Surface& input) {
    const auto [width, height] = graph::size_of(input.shape);
    const graph::Surface grown = binary::slide(device, input, {{1 - size[0], 1 - size[1]}, size, true, true},
                                               {width + size[0] - 1, height + size[1] - 1});
    return binary::slide(device, grown, {{}, size, false, true}, {width, height});
  });
}

}  // namespace pixkiln
