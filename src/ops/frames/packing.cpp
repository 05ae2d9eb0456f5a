// Between a format's planes and its channels. These are views and steps, so packing joins the kernel before
// it.
#include "base/layout.hpp"
#include "graph/elementwise.hpp"
#include "ops/frames/frames.hpp"
#include "ops/resample/scaler.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::frames {
namespace {

// The channels that `wanted` names, of an image whose own are called `held`.
Image pick_channels(const Image& image, std::string_view held, std::string_view wanted) {
  if (held == wanted) return image;
  std::vector<int> order;
  for (const char channel : wanted) order.push_back(static_cast<int>(held.find(channel)));
  return reorder(image, order);
}

// The same rows of samples, divided into pixels in another way.
Image regrouped(const Image& image, int width, int channels) {
  const Shape shape{width, image.height(), channels, image.type()};
  return graph::make_view("regroup", shape, image, [shape](graph::Surface surface) {
    surface.shape = shape;
    return surface;
  });
}

Image shift_bits(const Image& image, std::string_view direction, int bits) {
  if (bits == 0) return image;
  const std::string value = "a" + std::string(direction) + std::to_string(bits);
  return graph::apply("shift", {.value = value, .work = Sample::u16, .result = Sample::u16, .fits = true},
                      {image});
}

Image luma_in_pairs(const Image& luma) {
  const int pairs = divide_up(luma.width(), 2);
  // An odd row's last pixel is repeated.
  const Image even = resample::scale(luma, Filter::point, {.from = luma.width(), .to = 2 * pairs, .ratio = 1},
                                     {luma.height(), luma.height()});
  return regrouped(even, pairs, 2);
}

}  // namespace

Channels unpack(const Frame& frame) {
  const FrameLayout& layout = layout_of(frame.format().pixels);
  const std::vector<Image>& planes = frame.planes();
  switch (layout.interleaving) {
    case Interleaving::chroma:
      return {shift_bits(planes[0], ">>", layout.shift),
              shift_bits(pick_channels(planes[1], layout.order, "UV"), ">>", layout.shift)};
    case Interleaving::pairs:
      return {regrouped(pick_channels(planes[0], layout.order, "Yy"), frame.format().width, 1),
              pick_channels(planes[0], layout.order, "UV")};
    case Interleaving::pixels:
      return {pick_channels(planes[0], layout.order, "RGB")};
    default:
      return layout.family == ColourFamily::rgb ? Channels{planes[2], planes[0], planes[1]} : planes;
  }
}

Frame pack(const FrameFormat& format, const Channels& channels) {
  const FrameLayout& layout = layout_of(format.pixels);
  const auto chroma = [&] { return merge({channels.begin() + 1, channels.end()}); };
  switch (layout.interleaving) {
    case Interleaving::chroma:
      return {format,
              {shift_bits(channels[0], "<<", layout.shift),
               shift_bits(pick_channels(chroma(), "UV", layout.order), "<<", layout.shift)}};
    case Interleaving::pairs:
      return {format, {pick_channels(merge({luma_in_pairs(channels[0]), chroma()}), "YyUV", layout.order)}};
    case Interleaving::pixels:
      return {format,
              {layout.order.size() == 4 ? pick_channels(with_alpha(merge(channels)), "RGBA", layout.order)
                                        : pick_channels(merge(channels), "RGB", layout.order)}};
    default:
      std::vector<Image> planes;
      for (const Image& image : channels) std::ranges::copy(split(image), std::back_inserter(planes));
      if (layout.family == ColourFamily::rgb) std::rotate(planes.begin(), planes.begin() + 1, planes.end());
      return {format, std::move(planes)};
  }
}

}  // namespace pixkiln::frames
