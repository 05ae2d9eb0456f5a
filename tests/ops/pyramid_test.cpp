#include "tests/scenes.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;

IN_BOTH_SCHEDULES(Pyramids);

TEST_P(Pyramids, StepsEqualTheReferenceAtEveryWidth) {
  for (const auto& [channels, type] :
       {std::pair{3, Sample::u8}, {1, Sample::i16}, {1, Sample::u16}, {1, Sample::f32}}) {
    for (int width = 1; width <= 67; ++width) {
      const HostImage pixels = reference::noise({width, 1 + width % 7, channels, type}, width);
      ASSERT_TRUE(same(pyramid_down(as_view(pixels)), reference::pyramid_down(pixels.view())));
      ASSERT_TRUE(same(pyramid_up(as_view(pixels)), reference::pyramid_up(pixels.view()),
                       type == Sample::f32 ? 1e-6 : 0));
    }
  }
}

TEST_P(Pyramids, ALaplacianPyramidCollapsesToItsImage) {
  const HostImage pixels = reference::noise({91, 45}, 1);
  const std::vector<Image> levels = laplacian_pyramid(on_device(pixels), 3);
  ASSERT_EQ(levels.size(), 4U);
  EXPECT_EQ(levels.back().shape(), (Shape{12, 6, 1, Sample::i16}));
  EXPECT_TRUE(same(convert(collapse_pyramid(levels), {}), pixels));
  EXPECT_REFUSED(collapse_pyramid({levels[0], levels[2]}), "is not the level after");
}

TEST_P(Pyramids, NormalisingTruncatesAndSurvivesZeroWeight) {
  const auto row = [](int channels, Sample type, std::array<double, 3> values) {
    return paint({3, 1, channels, type}, [&](int x, int, int) { return values.at(x); });
  };
  const Image sums = on_device(row(3, Sample::i16, {100, -100, 0}));
  const HostImage expected = row(3, Sample::i16, {99, -49, 0});
  EXPECT_TRUE(same(normalise_by_weights(sums, on_device(row(1, Sample::i16, {256, 512, 0}))), expected));
  EXPECT_TRUE(same(normalise_by_weights(sums, on_device(row(1, Sample::f32, {1, 2, 0}))), expected));
}

TEST_P(Pyramids, TheBlenderEqualsTheReference) {
  for (int round = 0; round < 32; ++round) {
    const Scene scene(pick(0, 1 << 30), round % 4 == 0 ? Sample::i16 : Sample::u8);
    const MultiBandOptions options{round % 8,
                                   round % 3 == 1 && round % 4 != 0 ? BlendWeights::i16 : BlendWeights::f32};
    const Blended actual = scene.blend(options, context());
    const reference::Blend expected = reference::multi_band_blend(scene.area, scene.feeds, options);
    ASSERT_TRUE(same(actual.image, expected.image)) << "round " << round;
    ASSERT_TRUE(same(actual.mask, expected.mask));
  }
}

TEST_P(Pyramids, TheBlenderTakesManyLayersSideBySideAndOnTopOfEachOther) {
  const Rect area{-40, 7, 2100, 820};
  const HostImage pixels = reference::noise({70, 45, 3}, 1);
  const HostImage deep = reference::noise({70, 45, 3, Sample::i16}, 2);
  const HostImage mask = reference::noise({70, 45}, 3);
  std::vector<reference::Feed> feeds;
  MultiBandBlender blender({.bands = 2});
  blender.prepare(area);
  for (int i = 0; i < 70; ++i) {
    const Point corner = i < 36 ? Point{pick(0, 20), pick(7, 30)} : Point{pick(-40, 1990), pick(7, 782)};
    const HostImage& layer = i == 33 ? deep : pixels;
    feeds.push_back({layer.view(), mask.view(), corner});
    blender.feed(on_device(layer), on_device(mask), corner);
  }
  const Blended actual = blender.blend();
  const reference::Blend expected = reference::multi_band_blend(area, feeds, {.bands = 2});
  EXPECT_TRUE(same(actual.image, expected.image));
  EXPECT_TRUE(same(actual.mask, expected.mask));
}

TEST_P(Pyramids, TheBlenderNamesWrongCalls) {
  const Image image = on_device(reference::noise({8, 8, 3}, 1));
  const Image mask = on_device(reference::noise({8, 8}, 1));
  MultiBandBlender blender;
  EXPECT_REFUSED(blender.feed(image, mask, {}), "call prepare first");
  blender.prepare({0, 0, 10, 10});
  EXPECT_REFUSED(blender.feed(image, mask, {3, 0}), "does not lie inside");
  EXPECT_REFUSED(blender.feed(mask, mask, {}), "3 channels");
  EXPECT_REFUSED(blender.feed(image, crop(mask, {1, 0}), {}), "the mask must be 8x8");
  EXPECT_REFUSED(MultiBandBlender({.bands = -1}), "bands is -1");
}

}  // namespace
}  // namespace pixkiln::test
