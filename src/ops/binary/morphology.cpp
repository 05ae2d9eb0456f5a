#include "pixkiln/morphology.hpp"

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/binary/window.hpp"

namespace pixkiln {
namespace {

using BrickFunction = Image (*)(const Image&, const Brick&);

graph::Declaration<Brick> declare_brick(std::string name, std::string help, BrickFunction function) {
  return graph::Declaration<Brick>(std::move(name), std::move(help), function)
      .number("width", &Brick::width, "Of the brick", 1, 2 * max_side)
      .number("height", &Brick::height, "Of the brick", 1, 2 * max_side)
      .choice("boundary", &Brick::boundary, "Erosion of bits finds paper outside, or if symmetric ink",
              {"asymmetric", "symmetric"});
}

const auto& dilating() {
  static const auto declared = declare_brick("dilate", "Grow the ink of bits, or what is bright.", dilate);
  return declared;
}

const auto& eroding() {
  static const auto declared = declare_brick("erode", "Shrink the ink of bits, or what is bright.", erode);
  return declared;
}

const auto& opening() {
  static const auto declared =
      declare_brick("open", "Erode, then dilate: keep what the brick fits in.", open);
  return declared;
}

const auto& closing() {
  static const auto declared =
      declare_brick("close", "Dilate, then erode: fill gaps narrower than the brick.", close);
  return declared;
}

const auto& closing_safely() {
  static const auto declared =
      declare_brick("close_safe", "Close, and lose nothing at the border.", close_safe);
  return declared;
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
  graph::require_type(operation, image, {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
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

Operation dilate_operation() {
  return dilating().operation();
}

Image dilate(const Image& image, const Brick& brick) {
  dilating().check(brick);
  return with_brick("dilate", image, brick, true);
}

Operation erode_operation() {
  return eroding().operation();
}

Image erode(const Image& image, const Brick& brick) {
  eroding().check(brick);
  return with_brick("erode", image, brick, false);
}

Operation open_operation() {
  return opening().operation();
}

Image open(const Image& image, const Brick& brick) {
  opening().check(brick);
  return with_brick("open", with_brick("open", image, brick, false), brick, true);
}

Operation close_operation() {
  return closing().operation();
}

Image close(const Image& image, const Brick& brick) {
  closing().check(brick);
  return with_brick("close", with_brick("close", image, brick, true), brick, false);
}

Operation close_safe_operation() {
  return closing_safely().operation();
}

Image close_safe(const Image& image, const Brick& brick) {
  closing_safely().check(brick);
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
