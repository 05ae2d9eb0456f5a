#include <tesseract/baseapi.h>

#include "tests/device_test.hpp"
#include "tests/peers/pixes.hpp"
#include "tests/scattered.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Tesseract);
IN_BOTH_SCHEDULES(Leptonica);

HostImage tesseract_bits(const HostImage& pixels, const Rect& area) {
  const Shape& shape = pixels.shape();
  tesseract::TessBaseAPI api;
  api.InitForAnalysePage();
  api.SetImage(pixels.row(0), shape.width, shape.height, shape.channels, static_cast<int>(pixels.stride()));
  api.SetRectangle(area.x, area.y, area.width, area.height);
  return take_pix(api.GetThresholdedImage());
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
  EXPECT_EQ(sum(histogram(on_device(page)))[0], 35012001);
}

TEST_P(Leptonica, MorphologyGivesItsBitsForEveryWidth) {
  using Theirs = Pix* (*)(Pix*, Pix*, int, int);
  using Ours = Image (*)(const Image&, const Brick&);
  const std::array<std::pair<Ours, Theirs>, 5> operations{{{dilate, pixDilateBrick},
                                                           {close, pixCloseBrick},
                                                           {close_safe, pixCloseSafeBrick},
                                                           {erode, pixErodeBrick},
                                                           {open, pixOpenBrick}}};
  for (const Boundary boundary : {Boundary::symmetric, Boundary::asymmetric}) {
    resetMorphBoundaryCondition(boundary == Boundary::symmetric ? SYMMETRIC_MORPH_BC : ASYMMETRIC_MORPH_BC);
    for (int width = 1; width <= 200; ++width) {
      const Brick brick{width, pick(0, 1) == 0 ? 1 : pick(2, 20), boundary};
      const int rare = std::min(100000 / (brick.width * brick.height), 30000);
      for (int i = 0; i < 5; ++i) {
        const HostImage bits = scattered(pick(1, 700), pick(1, 30), i < 3 ? rare : 65536 - rare, width);
        ASSERT_TRUE(same(
            operations.at(i).first(on_device(bits), brick),
            take_pix(operations.at(i).second(nullptr, to_pix(bits.view()).get(), brick.width, brick.height))))
            << "operation " << i << ", brick " << brick.width << "x" << brick.height;
      }
    }
  }
}

TEST_P(Leptonica, GreyMorphologyAndSeedFillGiveItsPixels) {
  const HostImage grey = reference::noise({203, 77}, 1);
  EXPECT_TRUE(
      same(dilate(on_device(grey), {7, 21}), take_pix(pixDilateGray(to_pix(grey.view()).get(), 7, 21))));
  EXPECT_TRUE(
      same(erode(on_device(grey), {15, 3}), take_pix(pixErodeGray(to_pix(grey.view()).get(), 15, 3))));
  const HostImage mask = scattered(203, 77, 22000, 1);
  const HostImage seeds = scattered(203, 77, 900, 2);
  EXPECT_TRUE(
      same(seed_fill(on_device(seeds), on_device(mask)),
           take_pix(pixSeedfillBinary(nullptr, to_pix(seeds.view()).get(), to_pix(mask.view()).get(), 8))));
}

TEST_P(Leptonica, LineMasksAreTesseracts) {
  const HostImage specks = scattered(500, 300, 1500, 1);
  const HostImage page = reference::paint(specks.shape(), [&](int x, int y, int) {
    const bool ruled = (y % 50 < 2 && x % 130 > 3) || (x % 97 < 3 && y > 40) || (x > 400 && y > 200);
    return ruled ? 1 : reference::sample(specks.view(), x, y);
  });
  const OwnedPix closed(pixCloseBrick(nullptr, to_pix(page.view()).get(), 5, 5));
  const OwnedPix hollow(
      pixSubtract(nullptr, closed.get(), OwnedPix(pixOpenBrick(nullptr, closed.get(), 15, 15)).get()));
  EXPECT_TRUE(same(horizontal_lines(on_device(page)), take_pix(pixOpenBrick(nullptr, hollow.get(), 75, 1))));
  EXPECT_TRUE(same(vertical_lines(on_device(page)), take_pix(pixOpenBrick(nullptr, hollow.get(), 1, 75))));
}

TEST_P(Leptonica, SauvolaGivesItsBits) {
  for (const int radius : {2, 5, 25, 40, 49, 91, 99, 128, 129, 198}) {
    const Shape shape{2 * radius + pick(3, 400), 2 * radius + pick(3, 60)};
    for (const HostImage& grey : {reference::page(shape, radius), reference::photo(shape, radius)}) {
      const double k = pick(0, 1) == 0 ? 0.34 : pick(0, 100) / 100.0;
      ASSERT_TRUE(same(sauvola(on_device(grey), {radius, k}),
                       take_pix(sauvola_of(to_pix(grey.view()).get(), radius, static_cast<float>(k)))))
          << radius << ", " << k;
    }
  }
}

}  // namespace
}  // namespace pixkiln::test
