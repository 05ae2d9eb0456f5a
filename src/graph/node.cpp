#include "graph/node.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::graph {

Recipe::Recipe(Work its_work, std::vector<NodePtr> its_inputs)
    : work(std::move(its_work)), inputs(std::move(its_inputs)) {
  for (const NodePtr& input : inputs) ++input->consumers;
}

// A long chain would overflow the stack if each destructor called the next, so the outermost one on a
// thread releases them all.
Recipe::~Recipe() {
  static thread_local std::vector<NodePtr>* releasing = nullptr;
  for (const NodePtr& input : inputs) --input->consumers;
  if (releasing != nullptr) {
    std::ranges::move(inputs, std::back_inserter(*releasing));
    return;
  }
  releasing = &inputs;
  while (!inputs.empty()) {
    const NodePtr last = std::move(inputs.back());
    inputs.pop_back();
  }
  releasing = nullptr;
}

std::span<const NodePtr> Recipe::operands() const {
  return std::span(inputs).first(inputs.size() - std::get<Step>(work).tables);
}

std::span<const NodePtr> Recipe::tables() const {
  return std::span(inputs).last(std::get<Step>(work).tables);
}

Image from_surface(runtime::DevicePtr device, Surface surface, Metadata metadata) {
  auto node = std::make_shared<Node>(std::move(device), surface.shape);
  node->tight = surface.tight;
  node->shares_words = surface.shares_words;
  node->results.push_back(std::move(surface));
  node->launched = true;
  return {std::move(node), std::move(metadata)};
}

Image make_image(std::string_view operation, const Shape& shape, Work work, const std::vector<Image>& inputs,
                 Packing packing) {
  return make_image(inputs.front().node()->device, operation, shape, std::move(work), inputs, packing);
}

Image make_image(const runtime::DevicePtr& device, std::string_view operation, const Shape& shape, Work work,
                 const std::vector<Image>& inputs, Packing packing) {
  device->check_process();
  check_shape(shape);
  require_device(operation, *device, inputs);
  require_support(operation, *device, shape.type);
  const auto* step = std::get_if<Step>(&work);
  std::vector<NodePtr> nodes;
  nodes.reserve(inputs.size());
  for (const Image& input : inputs) {
    require_support(operation, *device, input.type());
    if (step != nullptr && nodes.size() + step->tables < inputs.size() &&
        size_of(input.shape()) != size_of(shape)) {
      throw ArgumentError(fmt::format("{}: the sizes differ: {} and {}", operation,
                                      to_string(inputs.front().shape()), to_string(input.shape())));
    }
    nodes.push_back(input.node());
  }
  auto node = std::make_shared<Node>(device, shape);
  node->packing = packing;
  node->operation = operation;
  node->backlog = Backlog::after(inputs);
  node->recipe = std::make_shared<Recipe>(std::move(work), std::move(nodes));
  return {std::move(node), inputs.empty() ? Metadata{} : inputs.front().metadata()};
}

std::vector<Image> make_images(std::string_view operation, const std::vector<Shape>& shapes, Tasks tasks,
                               const std::vector<Image>& inputs) {
  const Image together = make_image(operation, shapes.front(), std::move(tasks), inputs);
  std::vector<Image> images;
  images.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    images.push_back(make_image(operation, shape, OneResult{images.size()}, {together})
                         .with_metadata(inputs.front().metadata()));
  }
  return images;
}

Image make_view(std::string_view operation, const Shape& shape, const Image& image,
                const std::function<Surface(const Surface&)>& view) {
  const Task task = [view](runtime::Device&, std::span<const Surface> inputs) { return view(inputs[0]); };
  Image result = make_image(operation, shape, task, {image});
  result.node()->tight = image.node()->tight;
  result.node()->shares_words =
      shape.type == Sample::bit && (image.node()->shares_words || shape.width != image.width());
  return result;
}

Image make_later(std::string_view operation, const Shape& shape, const std::vector<Image>& inputs,
                 std::function<Image(const std::vector<Image>& inputs)> make) {
  std::vector<Metadata> metadata(inputs.size());
  std::ranges::transform(inputs, metadata.begin(), &Image::metadata);
  const Task task = [operation, shape, metadata, owner = inputs.front().node()->device,
                     make = std::move(make)](runtime::Device& device, std::span<const Surface> surfaces) {
    if (const auto* rehearsal = runtime::Rehearsal::current()) {
      rehearsal->report(
          {fmt::format("{}: launches that depend on the pixels", operation), [] { return std::string(); }});
      return allocate(device, shape);
    }
    std::vector<Image> evaluated;
    for (const Surface& surface : surfaces)
      evaluated.push_back(from_surface(owner, surface, metadata[evaluated.size()]));
    return evaluate(with_slack(in_whole_words(make(evaluated))));
  };
  return make_image(operation, shape, task, inputs);
}

void require_device(std::string_view operation, const runtime::Device& device,
                    const std::vector<Image>& images) {
  for (const Image& image : images) {
    if (&device_of(image) == &device) continue;
    throw ArgumentError(
        fmt::format("{}: the images are on different contexts; upload them to one", operation));
  }
}

void require_support(std::string_view operation, const runtime::Device& device, Sample type) {
  if (type != Sample::f64 || device.choice().device.doubles) return;
  throw DeviceError(fmt::format("{}: this needs f64, which {} lacks; work in f32, or use another device",
                                operation, device.choice().device.name));
}

}  // namespace pixkiln::graph
