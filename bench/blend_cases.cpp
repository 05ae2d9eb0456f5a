#include "bench/workloads.hpp"

namespace pixkiln::bench {
namespace {

// The reference would take minutes for it all. Five bands reach less than 200 pixels, so it blends a
// window around a corner where four photos meet, and all but the window's rim must agree.
void check_blend(const Image& result, const std::vector<HostImage>& photos, const HostImage& mask) {
  constexpr Rect window{2688, 1888, 704, 704};
  constexpr Rect inner{224, 224, 256, 256};
  std::vector<reference::Feed> feeds;
  for (const int index : {0, 1, 3, 4}) {
    const Point corner = photo_corner(index);
    const Point from{std::max(window.x, corner.x), std::max(window.y, corner.y)};
    const Rect part{from.x - corner.x, from.y - corner.y, window.x + window.width - from.x,
                    window.y + window.height - from.y};
    feeds.push_back(
        {reference::part_of(photos[index].view(), part), reference::part_of(mask.view(), part), from});
  }
  const reference::Blend expected = reference::multi_band_blend(window, feeds, {});
  require_equal(crop(result, {window.x + inner.x, window.y + inner.y, inner.width, inner.height}),
                reference::part_of(expected.image.view(), inner));
}

Workload blend_case(const Context& context) {
  const HostImage mask =
      reference::paint({photo_shape.width, photo_shape.height}, [](int, int, int) { return 255; });
  std::vector<HostImage> photos;
  std::vector<std::pair<Image, Image>> inputs;
  for (int index = 0; index < photo_count; ++index) {
    photos.push_back(reference::photo(photo_shape, index));
    inputs.emplace_back(upload(photos.back().view(), context), upload(mask.view(), context));
  }
  const auto start = [inputs](std::size_t) {
    MultiBandBlender blender;
    blender.prepare(panorama);
    for (int index = 0; index < photo_count; ++index)
      blender.feed(inputs[index].first, inputs[index].second, photo_corner(index));
    const Blended result = blender.blend();
    result.image.evaluate();
    result.mask.evaluate();
    return result.image;
  };
  check_blend(start(0), photos, mask);
  return {start, photo_count * (bytes_of(photo_shape) + bytes_of(mask.shape())) +
                     7 * bytes_of({panorama.width, panorama.height})};
}

}  // namespace

std::vector<Case> blend_cases() {
  return {
      {"blend", "six 4000x3000 RGB images to 10000x5200, 5 bands", blend_case},
  };
}

}  // namespace pixkiln::bench
