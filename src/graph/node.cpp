#include "graph/node.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/identity.cl.hpp"
#include "pixkiln/error.hpp"
#include "runtime/fork.hpp"

namespace pixkiln::graph {

void require_support(std::string_view operation, const runtime::Device& device, Sample type) {
  if (type != Sample::f64 || device.choice().device.doubles) return;
  throw DeviceError(fmt::format("{}: this needs f64, which {} lacks; work in f32, or use another device",
                                operation, device.choice().device.name));
}

Node::~Node() {
  forget_inputs();
}

// A long chain would overflow the stack if each destructor called the next, so the outermost one on a
// thread releases them all.
void Node::forget_inputs() {
  static thread_local std::vector<NodePtr>* releasing = nullptr;
  work = {};
  for (const NodePtr& input : inputs) --input->consumers;
  std::vector<NodePtr> pending = std::move(inputs);
  inputs.clear();
  if (releasing != nullptr) {
    std::move(pending.begin(), pending.end(), std::back_inserter(*releasing));
    return;
  }
  releasing = &pending;
  while (!pending.empty()) {
    const NodePtr last = std::move(pending.back());
    pending.pop_back();
  }
  releasing = nullptr;
}

Image from_surface(runtime::DevicePtr device, Surface surface, Metadata metadata) {
  auto node = std::make_shared<Node>(std::move(device), surface.shape);
  node->borrowed = surface.tight;
  node->result = std::move(surface);
  return {std::move(node), std::move(metadata)};
}

Image make_image(std::string_view operation, const Shape& shape, Work work, const std::vector<Image>& inputs,
                 Packing packing) {
  runtime::refuse_forked_child();
  check_shape(shape);
  auto node = std::make_shared<Node>(inputs.front().node()->device, shape);
  require_device(operation, *node->device, inputs);
  require_support(operation, *node->device, shape.type);
  for (const Image& input : inputs) {
    require_support(operation, *node->device, input.type());
    if (std::holds_alternative<Step>(work) && size_of(input.shape()) != size_of(shape)) {
      throw ArgumentError(fmt::format("{}: the sizes differ: {} and {}", operation,
                                      to_string(inputs.front().shape()), to_string(input.shape())));
    }
    ++node->inputs.emplace_back(input.node())->consumers;
  }
  node->packing = packing;
  node->operation = operation;
  node->borrowed = std::holds_alternative<Task>(work) && inputs.front().node()->borrowed;
  node->work = std::move(work);
  return {std::move(node), inputs.front().metadata()};
}

void require_device(std::string_view operation, const runtime::Device& device,
                    const std::vector<Image>& images) {
  for (const Image& image : images) {
    if (&device_of(image) == &device) continue;
    throw ArgumentError(
        fmt::format("{}: the images are on different contexts; upload them to one", operation));
  }
}

Image with_slack(const Image& image) {
  return image.node()->borrowed ? copy_of(image) : image;
}

Image in_whole_words(const Image& image) {
  return evaluate(image).shares_words ? copy_of(image) : image;
}

Image copy_of(const Image& image, Packing packing) {
  return make_image("copy", image.shape(), Step{kernels::identity}, {image}, packing);
}

}  // namespace pixkiln::graph
