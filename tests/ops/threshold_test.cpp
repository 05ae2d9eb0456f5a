#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;

IN_BOTH_SCHEDULES(Thresholds);

TEST_P(Thresholds, HistogramsCountOnlyTheirRectangle) {
  for (int channels = 1; channels <= 4; ++channels) {
    for (const auto& [width, height] :
         {std::pair{1, 1}, {3, 1}, {5, 4}, {9, 1}, {16, 3}, {33, 70}, {1021, 333}}) {
      const HostImage pixels = reference::noise({width, height, channels}, width);
      EXPECT_TRUE(same(histogram(as_view(pixels)), reference::histogram(pixels.view())));
    }
  }
}

TEST_P(Thresholds, ALargePageLosesNoPixel) {
  const HostImage page = reference::page({5001, 7001}, 1);
  const Image image = on_device(page);
  EXPECT_TRUE(same(histogram(image), reference::histogram(page.view())));
  EXPECT_TRUE(same(otsu(image), reference::otsu(page.view())));
}

TEST_P(Thresholds, EveryWidthPacksWithZeroPadding) {
  for (const int channels : {1, 4}) {
    for (int width = 1; width <= 100; ++width) {
      const HostImage pixels = reference::noise({width, 3, channels}, width);
      std::vector<Threshold> thresholds(channels);
      for (Threshold& each : thresholds) each = {pick(0, 254), static_cast<Ink>(pick(0, 2))};
      const Image bits = threshold(width % 2 == 0 ? on_device(pixels) : as_view(pixels), thresholds);
      ASSERT_TRUE(same(bits, reference::threshold(pixels.view(), thresholds)));
      if (width % 32 != 0) {
        ASSERT_EQ(download(bits).row<std::uint32_t>(2)[width / 32] << (width % 32), 0U) << width;
      }
    }
  }
}

TEST_P(Thresholds, OtsuEqualsTheReference) {
  for (int round = 0; round < 60; ++round) {
    const Shape shape{pick(1, 150), pick(1, 40), 1 + round % 4};
    const HostImage pixels = round % 3 == 0 ? reference::noise(shape, round) : reference::page(shape, round);
    ASSERT_TRUE(same(otsu(as_view(pixels)), reference::otsu(pixels.view())));
  }
}

TEST_P(Thresholds, TheMinorityIsInkAndAFlatPageIsWhite) {
  const auto stripe = [](int inside, int outside, Sample type) {
    return paint({40, 10, 1, type}, [&](int, int y, int) { return y == 4 ? inside : outside; });
  };
  EXPECT_TRUE(same(otsu(on_device(stripe(30, 220, Sample::u8))), stripe(1, 0, Sample::bit)));
  EXPECT_TRUE(same(otsu(on_device(stripe(220, 30, Sample::u8))), stripe(1, 0, Sample::bit)));
  EXPECT_TRUE(same(otsu(on_device(stripe(900, 50000, Sample::u16))), stripe(1, 0, Sample::bit)));
  EXPECT_TRUE(same(otsu(on_device(stripe(0, 0, Sample::u8))), stripe(0, 0, Sample::bit)));
}

TEST_P(Thresholds, OtsuSeesTheLowByteOfSixteenBits) {
  const auto squares = [](int inside, int outside, Sample type) {
    return paint({64, 64, 1, type},
                 [&](int x, int y, int) { return x % 32 < 16 && y < 16 ? inside : outside; });
  };
  for (const auto& [inside, outside] : {std::pair{200, 100}, {65534, 65535}, {1, 0}})
    EXPECT_TRUE(same(otsu(on_device(squares(inside, outside, Sample::u16))), squares(1, 0, Sample::bit)));
  // A page is thresholded as Tesseract does it, by its high byte.
  EXPECT_TRUE(
      same(clean_page(on_device(squares(200, 100, Sample::u16)), {.threshold = Binarization::otsu}).image,
           squares(0, 0, Sample::bit)));
}

TEST_P(Thresholds, OtsuOfSixteenBitsDoesNotDependOnAnOffset) {
  for (const Shape shape : {Shape{301, 131}, Shape{67, 33, 3}}) {
    const HostImage bytes = reference::page(shape, 1);
    const int offset = pick(0, 65535 - 255);
    const HostImage deep =
        paint({shape.width, shape.height, shape.channels, Sample::u16},
              [&](int x, int y, int c) { return offset + bytes.row(y)[x * shape.channels + c]; });
    EXPECT_TRUE(same(otsu(as_view(deep)), reference::otsu(bytes.view())));
  }
}

TEST_P(Thresholds, WrongArgumentsAreNamed) {
  EXPECT_REFUSED(otsu_thresholds(on_device(reference::noise({4, 4, 1, Sample::f32}, 1))), "otsu takes u8");
  EXPECT_REFUSED(threshold(on_device(reference::noise({4, 4}, 1)), {.level = 300}), "from 0 to 254");
  EXPECT_REFUSED(threshold(on_device(reference::noise({4, 4, 3}, 1)), std::array{Threshold{}}),
                 "1 thresholds");
}

TEST(OtsuLevel, BreaksTiesAsTesseractsProductsDo) {
  std::array<std::int32_t, 256> counts{};
  counts[68] = 2;
  EXPECT_EQ(otsu_level(counts), -1);
  counts[55] = counts[81] = 1;
  EXPECT_EQ(otsu_level(counts), 68);
}

}  // namespace
}  // namespace pixkiln::test
