// Pasting, fitting, masks, and what the filters refuse. tests/peers compares the filters with OpenCV.
#include "pixkiln/canvas.hpp"

#include <cmath>

#include "pixkiln/filter.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Canvas);

TEST_P(Canvas, PasteReplacesWhatLiesInside) {
  for (int round = 0; round < 60; ++round) {
    const Sample type = round % 10 == 0 ? Sample::bit : number_types.at(round % 7);
    const int channels = type == Sample::bit ? 1 : pick(1, 4);
    const HostImage ground = reference::noise({pick(1, 80), pick(1, 9), channels, type}, round);
    const HostImage patch = reference::noise({pick(1, 80), pick(1, 9), channels, type}, round + 1);
    const PasteOptions at{pick(-50, 50), pick(-5, 5)};
    const HostImage expected = reference::paint(ground.shape(), [&](int x, int y, int c) {
      const bool covered =
          x >= at.x && y >= at.y && x - at.x < patch.shape().width && y - at.y < patch.shape().height;
      return covered ? reference::sample(patch.view(), x - at.x, y - at.y, c)
                     : reference::sample(ground.view(), x, y, c);
    });
    ASSERT_TRUE(same(paste(as_view(ground), as_view(patch), at), expected)) << round;
  }
}

TEST_P(Canvas, CompositeIsPorterAndDuffsOver) {
  const HostImage overlay = reference::noise({30, 9, 4}, 1);
  for (const int channels : {3, 4}) {
    const HostImage ground = reference::noise({37, 11, channels}, 2);
    const HostImage expected = reference::paint(ground.shape(), [&](int x, int y, int c) {
      const auto under = [&](int channel) { return reference::sample(ground.view(), x, y, channel); };
      if (x < 20 || y >= 7) return under(c);
      const double cover = 0.8 * reference::sample(overlay.view(), x - 20, y + 2, 3) / 255;
      const double rest = (1 - cover) * (channels == 4 ? under(3) / 255 : 1);
      if (c == 3) return std::round(255 * (cover + rest));
      if (cover == 0) return under(c);
      return std::round((cover * reference::sample(overlay.view(), x - 20, y + 2, c) + rest * under(c)) /
                        (cover + rest));
    });
    EXPECT_TRUE(same(composite(on_device(ground), on_device(overlay), {20, -2, 0.8}), expected, 1));
    EXPECT_TRUE(same(composite(on_device(ground), on_device(overlay), {.x = 37}), ground));
  }
}

Image row_on_cpu(Sample type, const std::vector<double>& values) {
  return upload(row_of(type, values), context_for(Schedule::cpu));
}

TEST(Fitting, KeepsThePicturesShape) {
  const Image wide = upload(reference::noise({80, 40}, 1), context_for(Schedule::cpu));
  const auto fitted = [&](int width, int height, Fit fit) {
    return resize(wide, {width, height, Filter::area, fit});
  };
  EXPECT_EQ(fitted(20, 20, Fit::inside).shape(), (Shape{20, 10}));
  EXPECT_EQ(fitted(500, 100, Fit::inside).shape(), (Shape{200, 100}));
  EXPECT_EQ(fitted(500, 100, Fit::shrink).shape(), (Shape{80, 40}));
  EXPECT_EQ(fitted(500, 10, Fit::shrink).shape(), (Shape{20, 10}));
  EXPECT_TRUE(
      same(fitted(20, 20, Fit::cover), download(crop(fitted(40, 20, Fit::stretch), {10, 0, 20, 20}))));
  EXPECT_TRUE(same(pad(row_on_cpu(Sample::u8, {1, 2}), {.width = 5, .value = {9}}),
                   row_of(Sample::u8, {9, 1, 2, 9, 9})));
  EXPECT_TRUE(
      same(pad(row_on_cpu(Sample::bit, {0}), {.left = 2, .value = {1}}), row_of(Sample::bit, {1, 1, 0})));
  EXPECT_TRUE(same(resize(row_on_cpu(Sample::bit, {1, 1, 0, 0, 0, 1}), {2, 1, Filter::area}),
                   row_of(Sample::bit, {1, 0})));
}

TEST(Masks, AComparisonServesAsBits) {
  const Image values = row_on_cpu(Sample::f32, {0.9, 0.1, 0.8, 0.7, 0.2});
  const Image mask = values > 0.5;
  const Image bits = threshold_with(values, {0.75, Ink::bright});
  EXPECT_TRUE(same(label(mask), row_of(Sample::i32, {1, 0, 2, 2, 0})));
  EXPECT_EQ(components(mask).size(), 2U);
  EXPECT_TRUE(same(filter_components(mask, {.min_area = 2}), row_of(Sample::bit, {0, 0, 1, 1, 0})));
  EXPECT_TRUE(same(seed_fill(values == 0.7, mask), row_of(Sample::bit, {0, 0, 1, 1, 0})));
  EXPECT_TRUE(same(mask & bits, row_of(Sample::u8, {255, 0, 255, 0, 0})));
  EXPECT_TRUE(same(mask - bits, row_of(Sample::u8, {0, 0, 0, 255, 0})));
  EXPECT_EQ(min(distance(values > 0))[0], INFINITY);
  EXPECT_TRUE(regions(values > 1).empty());
  EXPECT_REFUSED(label(merge({mask, mask})), "a mask has one channel");
}

TEST(Filters, TreatNaNAsTheySay) {
  const Image values = row_on_cpu(Sample::f32, {1, -NAN, 3, -4, 5});
  EXPECT_TRUE(same(median(values), row_of(Sample::f32, {1, 3, 3, 3, 5})));
  EXPECT_TRUE(same(dilate(values, {.radius = 1}), row_of(Sample::f32, {1, 3, 3, 5, 5})));
  EXPECT_TRUE(same(erode(values, {.radius = 1}), row_of(Sample::f32, {1, 1, -4, -4, -4})));
  EXPECT_TRUE(same(convolve(values, {.weights = {{1, 1, 1}}, .to = Sample::i16}),
                   row_of(Sample::i16, {0, 0, 0, 4, -3})));
}

TEST(Filters, NameWhatIsWrong) {
  const Image image = row_on_cpu(Sample::u8, {1, 2, 3});
  EXPECT_REFUSED(median(image, {4}), "must be odd");
  EXPECT_REFUSED(sobel(image, {.size = 2}), "must be odd");
  EXPECT_REFUSED(convolve(image, {}), "give the weights");
  EXPECT_REFUSED(convolve(image, {{{1, NAN}}}), "weights is");
  EXPECT_REFUSED(convolve(image, {{{1}, {2}}, {1}}), "must be one row");
  EXPECT_REFUSED(convolve(image, {{std::vector<double>(2002, 1)}}), "too many");
  EXPECT_REFUSED(bilateral(image, {.sigma_space = 100}), "give a size");
  EXPECT_REFUSED(pad(image, {.all = 1, .value = {256}}), "whole, from 0 to 255");
  EXPECT_REFUSED(pad(image, {.all = max_side}), "limit");
  EXPECT_REFUSED(paste(image, convert(image, {.to = Sample::f32})), "the types differ");
  EXPECT_REFUSED(dilate(image, {.mask = {{0}}}), "all 0");
  EXPECT_REFUSED(dilate(image, {.radius = 2, .mask = {{1}}}), "only one of");
}

}  // namespace
}  // namespace pixkiln::test
