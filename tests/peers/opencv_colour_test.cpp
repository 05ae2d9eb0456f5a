#include <opencv2/imgproc.hpp>

#include "pixkiln/colour.hpp"
#include "tests/device_test.hpp"
#include "tests/peers/mats.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(OpenCVColour);

HostImage converted(const HostImage& pixels, int code) {
  cv::Mat result;
  cv::cvtColor(to_mat(pixels.view()), result, code);
  return from_mat(result);
}

TEST_P(OpenCVColour, GreyAndYCbCrAgree) {
  for (const Sample type : types_to_try(GetParam(), {Sample::u8, Sample::f32, Sample::u16})) {
    const HostImage pixels = reference::noise({301, 99, 3, type}, 1);
    const Image image = on_device(pixels);
    EXPECT_TRUE(same(colour(image, {ColourSpace::grey}), converted(pixels, cv::COLOR_RGB2GRAY),
                     bound_for(type, type == Sample::u8 ? 0 : 1)));
    // OpenCV's factors have three digits.
    const double bound = type == Sample::u8 ? 1 : type == Sample::u16 ? 40 : 6e-4;
    EXPECT_TRUE(same(reorder(colour(image, {ColourSpace::ycbcr}), {0, 2, 1}),
                     converted(pixels, cv::COLOR_RGB2YCrCb), bound));
    EXPECT_TRUE(same(colour(reorder(image, {0, 2, 1}), {.source = ColourSpace::ycbcr}),
                     converted(pixels, cv::COLOR_YCrCb2RGB), bound));
  }
}

TEST_P(OpenCVColour, HsvAgreesRoundTheCircle) {
  for (const Sample type : {Sample::u8, Sample::f32}) {
    const HostImage pixels = reference::noise({301, 99, 3, type}, 1);
    const HostImage expected = converted(pixels, cv::COLOR_RGB2HSV);
    const HostImage found = download(colour(on_device(pixels), {ColourSpace::hsv}));
    const double turn = type == Sample::u8 ? 180 : 360;
    const HostImage unwrapped = reference::paint(pixels.shape(), [&](int x, int y, int c) {
      const double value = reference::sample(found.view(), x, y, c);
      const double wanted = reference::sample(expected.view(), x, y, c);
      EXPECT_TRUE(c > 0 || (value >= 0 && value < turn));
      return c == 0 && std::abs(value - wanted) > turn - 1.5 ? wanted : value;
    });
    EXPECT_TRUE(same(unwrapped.view(), expected.view(), type == Sample::u8 ? 1 : 0.01));
    EXPECT_TRUE(same(colour(on_device(expected), {.source = ColourSpace::hsv}),
                     converted(expected, cv::COLOR_HSV2RGB), bound_for(type, 1)));
  }
}

// OpenCV interpolates Lab in tables. tests/ops/colour_test.cpp compares it with the formula.
TEST_P(OpenCVColour, LabAgreesAsFarAsItsTablesGo) {
  for (const Sample type : types_to_try(GetParam(), {Sample::u8, Sample::f32})) {
    const HostImage pixels = reference::noise({301, 99, 3, type}, 1);
    const HostImage expected = converted(pixels, cv::COLOR_RGB2Lab);
    EXPECT_TRUE(same(colour(on_device(pixels), {ColourSpace::lab}), expected, type == Sample::u8 ? 3 : 0.6));
    EXPECT_TRUE(same(colour(on_device(expected), {.source = ColourSpace::lab}),
                     converted(expected, cv::COLOR_Lab2RGB), type == Sample::u8 ? 2 : 1e-3));
  }
}

TEST_P(OpenCVColour, EqualiseIsExact) {
  for (const bool is_flat : {false, true}) {
    const HostImage pixels = is_flat ? row_of(Sample::u8, {9, 9, 9}) : reference::page({211, 83}, 1);
    cv::Mat expected;
    cv::equalizeHist(to_mat(pixels.view()), expected);
    EXPECT_TRUE(same(equalise(on_device(pixels)), from_mat(expected)));
  }
}

TEST_P(OpenCVColour, ClaheIsWithinOne) {
  for (const Sample type : {Sample::u8, Sample::u16}) {
    for (int round = 0; round < (type == Sample::u8 ? 24 : 4); ++round) {
      const ClaheOptions options{round % 4 * 1.5, pick(1, 8)};
      const Shape shape{options.tiles * pick(2, 40) + round % 3, options.tiles * pick(2, 30) + round % 2, 1,
                        type};
      const HostImage pixels = reference::photo(shape, round);
      cv::Mat expected;
      cv::createCLAHE(options.clip, {options.tiles, options.tiles})->apply(to_mat(pixels.view()), expected);
      ASSERT_TRUE(same(clahe(as_view(pixels), options), from_mat(expected), 1)) << round;
    }
  }
}

TEST_P(OpenCVColour, OtsuFindsItsLevelForEachType) {
  for (const Sample type : {Sample::u8, Sample::u16}) {
    const HostImage pixels = reference::photo({211, 83, 1, type}, 1);
    cv::Mat bright;
    const double level =
        cv::threshold(to_mat(pixels.view()), bright, 0, 1, cv::THRESH_BINARY | cv::THRESH_OTSU);
    const Image image = on_device(pixels);
    EXPECT_EQ(otsu_levels(image), std::vector{level});
    EXPECT_TRUE(same(otsu_with(image, {Ink::bright}), bits_of(bright)));
    EXPECT_TRUE(same(otsu_with(image, {Ink::dark}), bits_of(bright == 0)));
    EXPECT_TRUE(same(threshold_with(image, {level + 0.5, Ink::bright}), bits_of(bright)));
    if (type == Sample::u8) {
      const Image floats = convert(image, {.to = Sample::f32, .scale = 1 / 255.0, .offset = -3});
      EXPECT_TRUE(same(otsu_with(floats, {Ink::bright}), bits_of(bright)));
    }
  }
}

TEST_P(OpenCVColour, HistogramsInBinsAreCalcHists) {
  for (const Sample type : {Sample::u8, Sample::u16, Sample::f32}) {
    const HostImage pixels = reference::noise({211, 83, 1, type}, 1);
    const float top = type == Sample::u8 ? 256 : type == Sample::u16 ? 65536 : 1;
    cv::Mat expected;
    cv::calcHist(std::vector{to_mat(pixels.view())}, {0}, cv::noArray(), expected, {48}, {top / 4, top});
    expected.reshape(1, 1).convertTo(expected, CV_32S);
    EXPECT_TRUE(same(histogram_with(on_device(pixels), {48, top / 4, top}), from_mat(expected)));
  }
}

}  // namespace
}  // namespace pixkiln::test
