#include "pixkiln/morphology.hpp"

#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/binary/masks.hpp"
#include "ops/binary/stamp.hpp"
#include "ops/binary/window.hpp"
#include "ops/canvas/borders.hpp"
#include "ops/filter/linear.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

void takes_brick(graph::Declaration<Brick>& declare) {
  declare.input("image", any_type);
  declare.number("width", &Brick::width, "Of the brick", 1, 2 * max_side);
  declare.number("height", &Brick::height, "Of the brick", 1, 2 * max_side);
  declare.choice("boundary", &Brick::boundary, "Erosion of bits finds paper outside, or if symmetric ink",
                 {"asymmetric", "symmetric"});
  declare.choice("shape", &Brick::shape, "What the brick holds of its width and height",
                 {"rectangle", "ellipse", "cross"});
  declare.number("radius", &Brick::radius, "Above 0, the brick is a disc", 0, 500);
  declare.matrix("mask", &Brick::mask, "A brick of any shape: rows in which it is not 0").optional = true;
  declare.variant("radius=3");
}

graph::Int2 extent_of(const Brick& brick) {
  if (!brick.mask.empty())
    return {static_cast<int>(brick.mask[0].size()), static_cast<int>(brick.mask.size())};
  const int side = 2 * static_cast<int>(brick.radius) + 1;
  return brick.radius > 0 ? graph::Int2{side, side} : graph::Int2{brick.width, brick.height};
}

graph::Reach reach_of_one_pass(const Brick& brick) {
  return {extent_of(brick)[0] / 2, extent_of(brick)[1] / 2};
}

graph::Reach reach_of_two_passes(const Brick& brick) {
  return {extent_of(brick)[0] - 1, extent_of(brick)[1] - 1};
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

enum class Pass { dilation, erosion };

Image with_rectangle(std::string_view operation, const Image& image, const Brick& brick, Pass pass) {
  const binary::Window window = window_of(image.shape(), brick, pass == Pass::dilation);
  return brick_task(operation, image, [window](runtime::Device& device, const graph::Surface& input) {
    return binary::slide(device, input, window, graph::size_of(input.shape));
  });
}

// The rectangles' own kernels take these types. For any other, a rectangle is a stamp like the other shapes.
bool slides(const Image& image, const Brick& brick) {
  const Sample type = image.type();
  return binary::is_rectangle(brick) &&
         (type == Sample::bit || type == Sample::u8 || type == Sample::u16 || type == Sample::f32);
}

Image in_stamp_type(const Image& image, const std::function<Image(const Image&)>& work) {
  return binary::through_bytes(image, [&](const Image& numbers) {
    return convert(work(filtering::in_kernel_type(numbers)), {.to = numbers.type()});
  });
}

Image with_brick(std::string_view operation, Image image, const Brick& brick,
                 std::initializer_list<Pass> passes) {
  if (slides(image, brick)) {
    for (const Pass pass : passes) image = with_rectangle(operation, image, brick, pass);
    return image;
  }
  const binary::Stamp stamp = binary::stamp_of(operation, brick);
  const bool on_zeros = image.type() == Sample::bit && brick.boundary == Boundary::asymmetric;
  return in_stamp_type(image, [&](Image samples) {
    for (const Pass pass : passes)
      samples = binary::apply_stamp(operation, samples, stamp, pass == Pass::dilation, on_zeros);
    return samples;
  });
}

Image close_on_zeros(const Image& image, const binary::Stamp& stamp) {
  return in_stamp_type(image, [&](const Image& samples) {
    Image plane =
        canvas::padded(samples, {stamp.columns, stamp.rows, stamp.columns, stamp.rows}, {Border::constant});
    for (const bool dilation : {true, false})
      plane = binary::apply_stamp("close_safe", plane, stamp, dilation, true);
    return crop(plane, {stamp.columns, stamp.rows, image.width(), image.height()})
        .with_metadata(image.metadata());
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
  return with_brick("dilate", image, brick, {Pass::dilation});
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
  return with_brick("erode", image, brick, {Pass::erosion});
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
  return with_brick("open", image, brick, {Pass::erosion, Pass::dilation});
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
  return with_brick("close", image, brick, {Pass::dilation, Pass::erosion});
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
  if (!slides(image, brick)) return close_on_zeros(image, binary::stamp_of("close_safe", brick));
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
