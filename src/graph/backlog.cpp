#include "graph/backlog.hpp"

#include "graph/node.hpp"

namespace pixkiln::graph {
namespace {

// An expression that someone wrote out is shallower than this, or has fewer images, and stays as lazy as
// ever.
constexpr int least_depth = 16;
constexpr std::size_t least_images = 8;
// Past the first it is the pixels that take the memory, and past the others the nodes.
constexpr std::size_t most_bytes = std::size_t{32} << 20;
constexpr std::size_t most_images = 64;
constexpr int most_depth = 1 << 15;

}  // namespace

bool Backlog::is_long() const {
  const std::size_t images = held_ ? held_->size() : 0;
  const bool holds_much = images > most_images || (images > least_images && bytes_ > most_bytes);
  return depth_ > most_depth || (depth_ > least_depth && holds_much);
}

void Backlog::add(const Held& image) {
  if (held_ && (held_->size() > most_images || std::ranges::count(*held_, image.node, &Held::node) > 0))
    return;
  auto longer = held_ ? std::make_shared<std::vector<Held>>(*held_) : std::make_shared<std::vector<Held>>();
  longer->push_back(image);
  held_ = std::move(longer);
  bytes_ += image.bytes;
}

Backlog Backlog::after(const std::vector<Image>& inputs) {
  Backlog all;
  for (const Image& input : inputs) {
    const Node& node = *input.node();
    if (!node.launched && node.backlog.is_long() && runtime::Rehearsal::current() == nullptr) {
      evaluate(input);
      // Or the caller's loop could run ahead of a driver, whose queue would then hold the frames.
      node.device->finish();
    }
    if (node.launched) {
      all.add({&node, node.shape.row_bytes() * node.shape.height});
      continue;
    }
    all.depth_ = std::max(all.depth_, node.backlog.depth_);
    if (!all.held_) {
      all.held_ = node.backlog.held_;
      all.bytes_ = node.backlog.bytes_;
    } else if (node.backlog.held_ && node.backlog.held_ != all.held_) {
      for (const Held& image : *node.backlog.held_) all.add(image);
    }
  }
  ++all.depth_;
  return all;
}

}  // namespace pixkiln::graph
