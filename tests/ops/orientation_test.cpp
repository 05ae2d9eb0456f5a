#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;

IN_BOTH_SCHEDULES(Orientation);

TEST_P(Orientation, FlipsAndTurnsMoveEveryPixel) {
  for (const auto& [channels, type] : {std::pair{1, Sample::bit}, {3, Sample::u8}, {1, Sample::f64}}) {
    for (int round = 0; round < 10; ++round) {
      const Shape shape{pick(1, 70), pick(1, 70), channels, type};
      const Shape sideways{shape.height, shape.width, channels, type};
      const HostImage pixels = reference::noise(shape, round);
      const Image image = as_view(pixels);
      const auto at = [&](int x, int y, int c) { return reference::sample(pixels.view(), x, y, c); };
      const int right = shape.width - 1;
      const int bottom = shape.height - 1;
      ASSERT_TRUE(same(flip(image), paint(shape, [&](int x, int y, int c) { return at(right - x, y, c); })));
      ASSERT_TRUE(same(flip(image, {FlipAxis::vertical}),
                       paint(shape, [&](int x, int y, int c) { return at(x, bottom - y, c); })));
      ASSERT_TRUE(
          same(turn(image), paint(sideways, [&](int x, int y, int c) { return at(y, bottom - x, c); })));
      ASSERT_TRUE(same(turn(image, {2}),
                       paint(shape, [&](int x, int y, int c) { return at(right - x, bottom - y, c); })));
      ASSERT_TRUE(
          same(turn(image, {-1}), paint(sideways, [&](int x, int y, int c) { return at(right - y, x, c); })));
    }
  }
}

TEST_P(Orientation, ATurnSwapsTheResolutions) {
  const Image fax = on_device(reference::noise({4, 2}, 1)).with_metadata({Resolution{204, 98}});
  EXPECT_EQ(turn(fax).metadata().resolution, (Resolution{98, 204}));
}

}  // namespace
}  // namespace pixkiln::test
