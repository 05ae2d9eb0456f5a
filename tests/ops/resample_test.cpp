#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Resize);

testing::AssertionResult scales_right(const Image& image, const HostImage& pixels, int width, int height,
                                      Filter filter) {
  return same(resize(image, {width, height, filter}), reference::resize(pixels.view(), width, height, filter))
         << " from " << to_string(pixels.shape()) << " with " << name(filter);
}

TEST_P(Resize, EqualsTheReferenceAtAnyRatio) {
  for (int round = 0; round < 90; ++round) {
    const HostImage pixels = reference::noise({pick(1, 400), pick(1, 90)}, round);
    const Image image = round % 5 == 0 ? on_device(pixels) : as_view(pixels);
    ASSERT_TRUE(scales_right(image, pixels, pick(1, 400), pick(1, 90), static_cast<Filter>(round % 6)));
  }
}

TEST_P(Resize, TakesColourAndSixteenBits) {
  for (const Shape shape :
       {Shape{301, 47, 3}, Shape{301, 47, 1, Sample::u16}, Shape{150, 47, 4, Sample::u16}}) {
    const HostImage pixels = reference::noise(shape, 1);
    EXPECT_TRUE(scales_right(on_device(pixels), pixels, 133, 21, Filter::lanczos));
    EXPECT_TRUE(scales_right(as_view(pixels), pixels, 450, 101, Filter::spline36));
  }
}

TEST_P(Resize, TakesExtremeRatios) {
  for (const auto& [from, to] : {std::pair{Rect{0, 0, 9000, 7}, Rect{0, 0, 2, 3}},
                                 {{0, 0, 3000, 9}, {0, 0, 40, 4}},
                                 {{0, 0, 5, 4000}, {0, 0, 3, 1}},
                                 {{0, 0, 1, 1}, {0, 0, 700, 300}},
                                 {{0, 0, 3, 200}, {0, 0, 2000, 2}}}) {
    const HostImage pixels = reference::noise({from.width, from.height}, 1);
    EXPECT_TRUE(scales_right(on_device(pixels), pixels, to.width, to.height, Filter::lanczos));
  }
}

TEST_P(Resize, GaussianIsCentredAndWidened) {
  const HostImage stripes = reference::paint({200, 4}, [](int x, int, int) { return x % 2 * 255; });
  const auto flat = [](int width, int value) {
    return reference::paint({width, 4}, [=](int, int, int) { return value; });
  };
  EXPECT_TRUE(same(resize(on_device(stripes), {200, 4, Filter::gaussian}), stripes));
  EXPECT_TRUE(
      same(crop(resize(on_device(stripes), {100, 4, Filter::gaussian}), {5, 0, 90}), flat(90, 128), 1));
  EXPECT_TRUE(same(resize(on_device(flat(100, 255)), {337, 4, Filter::gaussian}), flat(337, 255)));
}

TEST_P(Resize, KeepsShapeAndTrueSize) {
  const Image image = on_device(reference::noise({300, 200}, 1)).with_metadata({Resolution{300, 300}});
  const Image half = resize(image, {.width = 150});
  EXPECT_EQ(half.height(), 100);
  EXPECT_EQ(half.metadata().resolution, (Resolution{150, 150}));
  EXPECT_REFUSED(resize(image, {.width = -1}), "width is '-1'");
  EXPECT_REFUSED(resize(image, {.width = max_side}), "limit");
}

TEST(SmallGroups, TheTiledKernelsStillWork) {
  const Context context = open_context(Schedule::gpu, {.max_group_size = 16});
  const HostImage pixels = reference::page({333, 70}, 1);
  const Image image = upload(pixels.view(), context);
  EXPECT_TRUE(scales_right(image, pixels, 150, 31, Filter::lanczos));
  EXPECT_TRUE(scales_right(image, pixels, 500, 99, Filter::lanczos));
  EXPECT_TRUE(same(histogram(image), reference::histogram(pixels.view())));
}

}  // namespace
}  // namespace pixkiln::test
