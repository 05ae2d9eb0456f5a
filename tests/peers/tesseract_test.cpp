#include <leptonica/allheaders.h>
#include <tesseract/baseapi.h>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Tesseract);

HostImage tesseract_bits(const HostImage& pixels, const Rect& area) {
  const Shape& shape = pixels.shape();
  tesseract::TessBaseAPI api;
  api.InitForAnalysePage();
  api.SetImage(pixels.row(0), shape.width, shape.height, shape.channels, static_cast<int>(pixels.stride()));
  api.SetRectangle(area.x, area.y, area.width, area.height);
  Pix* bits = api.GetThresholdedImage();
  HostImage result(PixelView{
      {area.width, area.height, 1, Sample::bit}, pixGetData(bits), std::size_t{4} * pixGetWpl(bits)});
  pixDestroy(&bits);
  return result;
}

TEST_P(Tesseract, OtsuGivesItsBitsAtAnyWidth) {
  for (const int channels : {1, 3, 4}) {
    for (int width = 1; width <= 130; ++width) {
      const Rect area{pick(0, 9), pick(0, 3), width, pick(1, 40)};
      const Shape shape{area.x + width + pick(0, 9), area.y + area.height + pick(0, 3), channels};
      const HostImage noise = reference::noise(shape, width);
      // Few levels make ties, and the shares of dark pixels reach every polarity rule.
      const std::array<int, 4> shares{pick(0, 256), pick(0, 256), pick(64, 192), pick(0, 1) * pick(0, 256)};
      const int levels = width % 2 == 0 ? 2 : 90;
      const HostImage pixels = reference::paint(shape, [&](int x, int y, int c) {
        const auto value = static_cast<int>(reference::sample(noise.view(), x, y, c));
        return (value < shares.at(c) ? 10 : 150) + value % levels;
      });
      ASSERT_TRUE(same(otsu(crop(on_device(pixels), area)), tesseract_bits(pixels, area)));
    }
  }
}

TEST_P(Tesseract, OtsuGivesItsBitsOnALargePage) {
  const HostImage page = reference::page({5001, 7001}, 1);
  EXPECT_TRUE(same(otsu(on_device(page)), tesseract_bits(page, {0, 0, 5001, 7001})));
}

}  // namespace
}  // namespace pixkiln::test
