#include <rapidcheck.h>

#include "graph/node.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Images);

TEST_P(Images, ViewsOfEveryLayoutAreCopiedExactly) {
  for (const auto& [channels, type] :
       {std::pair{1, Sample::bit}, {1, Sample::u8}, {3, Sample::u8}, {2, Sample::i16}, {4, Sample::f32}}) {
    for (const int width : {1, 15, 16, 17, 31, 32, 33, 49, 131}) {
      const HostImage pixels = reference::noise({width, 7, channels, type}, width);
      EXPECT_TRUE(same(as_view(pixels), pixels));
      EXPECT_TRUE(same(copy(as_view(pixels)), pixels));
    }
  }
}

TEST_P(Images, ACropOfACropOfBitsIsTheSameRectangle) {
  const HostImage bits = reference::noise({200, 20, 1, Sample::bit}, 1);
  const Image whole = on_device(bits);
  EXPECT_TRUE(rc::check([&] {
    const int outer = *rc::gen::inRange(0, 100);
    const Rect inner{*rc::gen::inRange(0, 50), 1, *rc::gen::inRange(1, 51), 9};
    const HostImage expected = reference::paint({inner.width, 9, 1, Sample::bit}, [&](int x, int y, int) {
      return reference::sample(bits.view(), outer + inner.x + x, y + 4);
    });
    RC_ASSERT(static_cast<bool>(same(crop(crop(whole, {outer, 3}), inner), expected)));
  }));
}

TEST_P(Images, BitsPastTheWidthComeBackAsZero) {
  const std::array<std::uint32_t, 2> ones{~0U, ~0U};
  for (const int width : {33, 40, 48, 49, 63}) {
    const Image dirty = upload(PixelView{{width, 1, 1, Sample::bit}, ones.data(), 8}, context());
    const Image cut =
        crop(upload(PixelView{{64, 1, 1, Sample::bit}, ones.data(), 8}, context()), {0, 0, width});
    for (const Image& image : {dirty, cut})
      EXPECT_EQ(download(image).row<std::uint32_t>(0)[1], ~0U << (64 - width)) << width;
  }
}

TEST_P(Images, ALargeImageArrivesWhole) {
  const HostImage pixels = reference::noise({2001, 1700}, 1);
  EXPECT_TRUE(same(upload(HostImage(pixels.view()), context()), pixels));
}

TEST_P(Images, DownloadLeavesTheBytesBetweenRowsAlone) {
  const std::array<std::uint8_t, 7> pixels{1, 2, 3, 0, 4, 5, 6};
  std::array<std::uint8_t, 10> rows{};
  rows.fill(9);
  download(copy(upload(PixelView{{3, 2}, pixels.data(), 4}, context())), rows.data(), 5);
  EXPECT_THAT(rows, testing::ElementsAre(1, 2, 3, 9, 9, 4, 5, 6, 9, 9));
}

TEST_P(Images, WorkWaitsUntilItIsNeededAndRunsOnce) {
  const std::uint64_t before = context().statistics().launches;
  const Image lazy = copy(crop(on_device(reference::noise({64, 9}, 1)), {16, 1}));
  EXPECT_EQ(context().statistics().launches, before);
  lazy.evaluate();
  download(lazy);
  EXPECT_EQ(context().statistics().launches, before + 1);
}

TEST_P(Images, ALoopThatNeverLooksAtItsResultHoldsFewFrames) {
  const Context own = open_context(GetParam(), {});
  const Shape shape{640, 480, 1, Sample::f32};
  const HostImage frame = reference::paint(shape, [](int x, int, int) { return x % 7; });
  Image mean = upload(frame.view(), own);
  for (int round = 0; round < 600; ++round) mean = mean * 0.95 + upload(frame.view(), own) * 0.05;
  EXPECT_TRUE(same(mean, frame, 1e-4));
  EXPECT_LT(own.statistics().buffers_created, 100U);
}

TEST_P(Images, ATaskWithSeveralResultsRunsOnce) {
  const Image first = on_device(row_of(Sample::u8, {1, 2}));
  const Image second = on_device(row_of(Sample::u8, {3, 4, 5}));
  int runs = 0;
  const auto swap = [&](runtime::Device&, std::span<const graph::Surface> inputs) {
    ++runs;
    return std::vector{inputs[1], inputs[0]};
  };
  const std::vector<Image> swapped =
      graph::make_images("swap", {second.shape(), first.shape()}, swap, {first, second});
  EXPECT_EQ(runs, 0);
  EXPECT_TRUE(same(swapped[1], row_of(Sample::u8, {1, 2})));
  EXPECT_TRUE(same(swapped[0], row_of(Sample::u8, {3, 4, 5})));
  EXPECT_EQ(runs, 1);
}

TEST_P(Images, WrongArgumentsAreNamed) {
  const Image image = on_device(reference::noise({20, 10}, 1));
  EXPECT_REFUSED(crop(image, {15, 0, 6, 1}), "6x1 at 15,0 does not lie inside an image of 20x10");
  EXPECT_REFUSED(crop(image, {-1, 0, 6, 1}), "x is '-1'");
  EXPECT_REFUSED(upload(PixelView{{20, 10}, &image, 19}, context()), "stride of 19");
  EXPECT_REFUSED(HostImage(Shape{0, 5}), "no pixels");
  EXPECT_REFUSED(HostImage(Shape{100000, 100000}), "limit");
  EXPECT_REFUSED(merge({image, crop(image, {1, 0})}), "20x10 u8 with 1 channel and 19x10");
  EXPECT_REFUSED(merge({image, upload(reference::noise({20, 10}, 1))}), "different contexts");
}

}  // namespace
}  // namespace pixkiln::test
