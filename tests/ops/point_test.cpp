#include <cmath>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;
using reference::sample;

IN_BOTH_SCHEDULES(Pointwise);

TEST_P(Pointwise, GreyIsLeptonicas) {
  for (const Shape shape : {Shape{67, 9, 3}, Shape{18, 3, 4, Sample::u16}}) {
    const HostImage colour = reference::noise(shape, 1);
    const HostImage expected = paint({shape.width, shape.height, 1, shape.type}, [&](int x, int y, int) {
      const auto at = [&](int c) { return sample(colour.view(), x, y, c); };
      return std::floor((3 * at(0) + 5 * at(1) + 2 * at(2) + 5) / 10);
    });
    EXPECT_TRUE(same(grey(as_view(colour)), expected));
  }
}

TEST_P(Pointwise, OverWhiteRoundsDown) {
  for (const Shape shape : {Shape{67, 9, 4}, Shape{18, 30, 2, Sample::u16}}) {
    const HostImage pixels = reference::noise(shape, 1);
    const double white = shape.type == Sample::u8 ? 255 : 65535;
    const HostImage expected =
        paint({shape.width, shape.height, shape.channels - 1, shape.type}, [&](int x, int y, int c) {
          const double alpha = sample(pixels.view(), x, y, shape.channels - 1);
          return std::floor((sample(pixels.view(), x, y, c) * alpha + (white - alpha) * white) / white);
        });
    EXPECT_TRUE(same(over_white(as_view(pixels)), expected));
  }
}

TEST_P(Pointwise, EightBitKeepsThePicture) {
  EXPECT_TRUE(same(eight_bit(on_device(row_of(Sample::bit, {1, 0}))), row_of(Sample::u8, {0, 255})));
  EXPECT_TRUE(
      same(eight_bit(on_device(row_of(Sample::u16, {255, 256, 65535}))), row_of(Sample::u8, {0, 1, 255})));
  EXPECT_TRUE(
      same(eight_bit(on_device(row_of(Sample::f32, {-1, 0.2, 1}))), row_of(Sample::u8, {0, 51, 255})));
}

TEST_P(Pointwise, RgbPacksIntoLeptonicasWords) {
  const HostImage pixel = paint({1, 1, 3}, [](int, int, int c) { return c + 1; });
  EXPECT_TRUE(same(pack_rgb(on_device(pixel)), row_of(Sample::i32, {0x01020300})));
  const HostImage rgba = reference::noise({35, 6, 4}, 1);
  EXPECT_TRUE(same(unpack_rgb(as_view(download(pack_rgb(as_view(rgba)))), {.channels = 4}), rgba));
  EXPECT_REFUSED(unpack_rgb(on_device(rgba)), "takes i32");
}

TEST_P(Pointwise, ChannelsSplitMergeAndReorder) {
  const HostImage pixels = reference::noise({35, 6, 3}, 1);
  const std::vector<Image> planes = split(as_view(pixels));
  const HostImage reversed =
      paint(pixels.shape(), [&](int x, int y, int c) { return sample(pixels.view(), x, y, 2 - c); });
  EXPECT_TRUE(same(merge({planes[2], planes[1], planes[0]}), reversed));
  EXPECT_TRUE(same(reorder(on_device(pixels), {2, 1, 0}), reversed));
  EXPECT_TRUE(same(with_alpha(on_device(pixels)), paint({35, 6, 4}, [&](int x, int y, int c) {
                     return c == 3 ? 255 : sample(pixels.view(), x, y, c);
                   })));
  EXPECT_REFUSED(reorder(planes[0], {1}), "no channel 1");
  EXPECT_REFUSED(merge({on_device(pixels), on_device(pixels)}), "channels run from 1 to 4");
}

}  // namespace
}  // namespace pixkiln::test
