// Random inputs for a MultiBandBlender.
#pragma once

#include "tests/device_test.hpp"

namespace pixkiln::test {

struct Scene {
  Rect area;
  std::vector<HostImage> pixels;
  std::vector<reference::Feed> feeds;

  /// Three images with a full, a binary and a grey mask.
  Scene(unsigned seed, Sample type) {
    std::mt19937 random(seed);
    const auto pick = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    area = {pick(-50, 50), pick(-50, 50), pick(1, 260), pick(1, 120)};
    for (int index = 0; index < 3; ++index) {
      const Shape shape{pick(1, area.width), pick(1, area.height)};
      const HostImage noise = reference::noise({shape.width, shape.height, 4}, random());
      const auto at = [&](int x, int y, int c) { return reference::sample(noise.view(), x, y, c); };
      const PixelView image =
          pixels.emplace_back(reference::paint({shape.width, shape.height, 3, type}, at)).view();
      const auto weight = [&](int x, int y, int) {
        return std::array{255.0, (x / 20 + y / 9) % 2 * 255.0, at(x, y, 3)}.at(index);
      };
      const PixelView mask = pixels.emplace_back(reference::paint(shape, weight)).view();
      feeds.push_back(
          {image,
           mask,
           {area.x + pick(0, area.width - shape.width), area.y + pick(0, area.height - shape.height)}});
    }
  }

  [[nodiscard]] Blended blend(const MultiBandOptions& options, const Context& context) const {
    MultiBandBlender blender(options);
    blender.prepare(area);
    for (const reference::Feed& feed : feeds)
      blender.feed(upload(feed.image, context), upload(feed.mask, context), feed.corner);
    return blender.blend();
  }
};

}  // namespace pixkiln::test
