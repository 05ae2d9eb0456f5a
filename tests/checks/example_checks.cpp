// The example of each declared operation. Its result must not depend on where its inputs lie, or on fusion.
// What the result should be is the matter of the other checks, and of the operation's own test.
#include "tests/checks/example_checks.hpp"

#include "tests/checks/families.hpp"

namespace pixkiln::checks {
namespace {

// Two steps that undo each other, and fuse with the launch before them.
Image with_steps_after(const Image& image) {
  const bool floats = image.type() == Sample::f32 || image.type() == Sample::f64;
  return floats ? negate(negate(image)) : bitwise_not(bitwise_not(image));
}

}  // namespace

std::vector<HostImage> example_inputs(const catalog::Example& example) {
  std::vector<HostImage> inputs;
  for (const Shape& shape : example.shapes(45, 13)) {
    // In blocks, so that a brick fits into some and an opening leaves something.
    const HostImage blocks = noise(shape, inputs.size() + 1);
    inputs.push_back(
        paint(shape, [&](int x, int y, int c) { return sample(blocks.view(), x / 4, y / 2, c); }));
  }
  return inputs;
}

std::vector<HostImage> run_fused_on_views(const catalog::Example& example, const std::vector<Image>& views) {
  std::vector<HostImage> results;
  for (const Image& result : example.call(views)) results.push_back(download(with_steps_after(result)));
  return results;
}

Image view_into_noise(const HostImage& pixels, const Context& context) {
  const Shape& shape = pixels.shape();
  const Rect area{37, 2, shape.width, shape.height};
  HostImage around = noise({shape.width + 60, shape.height + 5, shape.channels, shape.type}, 99);
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      for (int c = 0; c < shape.channels; ++c)
        reference::set_sample(around, area.x + x, area.y + y, c, sample(pixels.view(), x, y, c));
    }
  }
  return crop(upload(std::move(around), context), area);
}

double example_tolerance(Sample type) {
  return type == Sample::f32 || type == Sample::f64 ? 1e-5 : 0;
}

std::vector<HostImage> check_example(const graph::Signature& operation, const Context& context) {
  const catalog::Example example(operation);
  const std::vector<HostImage> inputs = example_inputs(example);
  std::vector<Image> wrapped;
  std::vector<Image> views;
  for (const HostImage& input : inputs) {
    wrapped.push_back(wrap(input.view(), context));
    views.push_back(view_into_noise(input, context));
  }
  std::vector<HostImage> fused = run_fused_on_views(example, views);
  const std::vector<Image> alone = example.call(wrapped);
  for (std::size_t index = 0; index < alone.size(); ++index) {
    require_same(operation.name + " alone on wrapped memory, against itself fused on a view", alone[index],
                 fused.at(index), example_tolerance(alone[index].type()));
  }
  return fused;
}

std::vector<Check> example_checks() {
  std::vector<Check> all;
  for (const graph::Signature* operation : catalog::signatures()) {
    all.push_back({"example:" + operation->name,
                   [operation](const Context& context) { check_example(*operation, context); }});
  }
  return all;
}

}  // namespace pixkiln::checks
