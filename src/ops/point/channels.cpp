#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

namespace {

struct TypedOrder {
  std::string order = "210";
};

Image reorder_by_digits(const Image& image, const TypedOrder& options) {
  if (options.order.find_first_not_of("0123") != std::string::npos) {
    throw ArgumentError(
        fmt::format("reorder: order is '{}', and must be digits from 0 to 3, as in 210", options.order));
  }
  std::vector<int> order(options.order.begin(), options.order.end());
  for (int& channel : order) channel -= '0';
  return reorder(image, order);
}

}  // namespace

PIXKILN_OPERATION(split, NoOptions) {
  declare.help("Each channel as an image.");
  declare.input("image", any_type);
  declare.output_list("channels", "In order");
  declare.example("", {{.channels = 3}});
  declare.call_by([](const graph::Inputs& in, const NoOptions&) { return split(graph::image_at(in, 0)); });
}

std::vector<Image> split(const Image& image) {
  if (image.channels() == 1) return {image};
  // One launch writes all the planes, and each channel is a view of them.
  const Image planes = graph::copy_of(image, graph::Packing::planar);
  std::vector<Image> channels;
  channels.reserve(image.channels());
  for (int channel = 0; channel < image.channels(); ++channel) {
    channels.push_back(
        graph::make_view("split", with_samples(image.shape(), 1, image.type()), planes,
                         [channel](const graph::Surface& all) { return all.planes(channel); }));
  }
  return channels;
}

PIXKILN_OPERATION(merge, NoOptions) {
  declare.help("The channels of all the images in order, four at most.");
  declare.input_list("images", any_number, "Of one size and type");
  declare.pointwise();
  declare.example("", {{.channels = 3}, {}});
  declare.call_by([](const graph::Inputs& in, const NoOptions&) { return merge(graph::images_from(in, 0)); });
}

Image merge(const std::vector<Image>& images) {
  if (images.empty()) throw ArgumentError("merge: there are no images");
  Image merged = images.front();
  for (const Image& next : std::span(images).subspan(1)) {
    if (next.type() != merged.type()) {
      throw ArgumentError(fmt::format("merge: the types differ: {} and {}; {}",
                                      to_string(images.front().shape()), to_string(next.shape()),
                                      advice::for_unlike(merged.shape(), next.shape())));
    }
    merge_declaration().check(next);
    std::vector<graph::Pick> picks;
    picks.reserve(merged.channels() + next.channels());
    for (int channel = 0; channel < merged.channels(); ++channel) picks.push_back({0, channel});
    for (int channel = 0; channel < next.channels(); ++channel) picks.push_back({1, channel});
    merged = graph::pick_channels("merge", {merged, next}, std::move(picks));
  }
  return images.back().metadata().alpha ? declare_alpha(merged) : plain_channels(merged);
}

PIXKILN_OPERATION(reorder, TypedOrder) {
  declare.help("Choose, repeat and reorder channels.");
  declare.input("image", any_type);
  declare.text("order", &TypedOrder::order, "A digit for each channel of the result");
  declare.pointwise();
  declare.example("order=0", {{.channels = 3}});
  declare.calls(reorder_by_digits);
}

Image reorder(const Image& image, const std::vector<int>& order) {
  for (const int channel : order) {
    if (channel < 0 || channel >= image.channels()) {
      throw ArgumentError(
          fmt::format("reorder: {} has no channel {}; they count from 0", to_string(image.shape()), channel));
    }
  }
  if (image.channels() == 1 && order.size() == 1) return image;
  std::vector<graph::Pick> picks(order.size());
  std::ranges::transform(order, picks.begin(), [](int channel) { return graph::Pick{0, channel}; });
  const Image chosen = graph::pick_channels("reorder", {image}, std::move(picks));
  return order.back() == image.channels() - 1 ? chosen : plain_channels(chosen);
}

}  // namespace pixkiln
