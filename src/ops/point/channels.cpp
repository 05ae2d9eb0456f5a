#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "ops/point/merge.cl.hpp"
#include "ops/point/reorder.cl.hpp"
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
  for (int channel = 0; channel < image.channels(); ++channel) {
    const graph::Task view = [channel](runtime::Device&, std::span<const graph::Surface> inputs) {
      return inputs[0].planes(channel);
    };
    channels.push_back(
        graph::make_image("split", with_samples(image.shape(), 1, image.type()), view, {planes}));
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
    merged = graph::make_image("merge",
                               with_samples(merged.shape(), merged.channels() + next.channels(), next.type()),
                               graph::Step{kernels::merge}, {merged, next});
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
  const Image chosen = graph::make_image(
      "reorder", with_samples(image.shape(), static_cast<int>(order.size()), image.type()),
      graph::Step{kernels::reorder, {{"ORDER", fmt::format("{}", fmt::join(order, ","))}}}, {image});
  return order.back() == image.channels() - 1 ? chosen : plain_channels(chosen);
}

}  // namespace pixkiln
