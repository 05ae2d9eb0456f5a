#include <opencv2/imgproc.hpp>

#include "tests/device_test.hpp"
#include "tests/peers/mats.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(OpenCVShapes);

// 255 in about half of the pixels, in blobs of about this size.
cv::Mat blobs(int width, int height, double size, int seed) {
  cv::Mat field = to_mat(reference::noise({width, height, 1, Sample::f32}, seed).view());
  cv::GaussianBlur(field, field, {}, size);
  return field > 0.5;
}

TEST_P(OpenCVShapes, MorphologyTakesItsShapes) {
  for (const Sample type : types_to_try(GetParam(), {Sample::u8, Sample::f32, Sample::u16})) {
    for (int round = 0; round < 20; ++round) {
      const HostImage pixels = reference::noise({pick(1, 170), pick(1, 30), pick(1, 4), type}, round);
      const bool is_cross = round % 4 == 0;
      const Brick brick{.width = 2 * pick(0, 20) + 1,
                        .height = 2 * pick(1, 12) + 1,
                        .shape = is_cross ? BrickShape::cross : BrickShape::ellipse};
      const cv::Mat element = cv::getStructuringElement(is_cross ? cv::MORPH_CROSS : cv::MORPH_ELLIPSE,
                                                        {brick.width, brick.height});
      constexpr std::array operations{
          std::pair(&dilate, cv::MORPH_DILATE), std::pair(&erode, cv::MORPH_ERODE),
          std::pair(&pixkiln::open, cv::MORPH_OPEN), std::pair(&pixkiln::close, cv::MORPH_CLOSE)};
      for (const auto& [ours, theirs] : operations) {
        cv::Mat expected;
        cv::morphologyEx(to_mat(pixels.view()), expected, theirs, element);
        ASSERT_TRUE(same(ours(as_view(pixels), brick), from_mat(expected))) << round << " " << theirs;
      }
    }
  }
}

TEST_P(OpenCVShapes, AnyMaskWorksOnBits) {
  for (int round = 0; round < 20; ++round) {
    const cv::Mat ink = blobs(pick(1, 120), pick(1, 40), 3, round);
    cv::Mat_<uchar> element(pick(1, 6), pick(1, 9));
    for (uchar& place : element) place = pick(0, 2) > 0 ? 1 : 0;
    element(0, 0) = 1;
    Brick brick;
    for (int y = 0; y < element.rows; ++y) brick.mask.emplace_back(element[y], element[y] + element.cols);
    const Image bits = as_view(bits_of(ink));
    cv::Mat expected;
    cv::erode(ink, expected, element, {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
    ASSERT_TRUE(same(erode(bits, brick), bits_of(expected)));
    cv::flip(element, element, -1);
    cv::dilate(ink, expected, element, {(element.cols - 1) / 2, (element.rows - 1) / 2});
    ASSERT_TRUE(same(dilate(bits, brick), bits_of(expected)));
    ASSERT_EQ(sum(subtract(bits, close_safe(bits, brick)))[0], 0);
  }
}

TEST_P(OpenCVShapes, DistanceIsItsPreciseOne) {
  for (int round = 0; round < 30; ++round) {
    cv::Mat ink = blobs(pick(1, 300), pick(1, 200), pick(1, 12), round);
    if (round % 3 == 0) ink = 255;
    ink.at<uchar>(pick(0, ink.rows - 1), pick(0, ink.cols - 1)) = 0;
    cv::Mat expected;
    cv::distanceTransform(ink, expected, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    ASSERT_TRUE(
        same(distance(as_view(round % 2 == 0 ? bits_of(ink) : from_mat(ink))), from_mat(expected), 1e-4))
        << round;
  }
}

TEST_P(OpenCVShapes, HolesAreWhatAFloodFromOutsideMisses) {
  for (int round = 0; round < 20; ++round) {
    // The last two are large enough for several strips.
    const cv::Mat ink =
        round < 18 ? blobs(pick(1, 150), pick(1, 60), 0.3 * pick(1, 6), round) : blobs(1500, 1100, 2, round);
    const bool eight = round % 2 == 0;
    cv::Mat framed;
    cv::copyMakeBorder(ink, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
    cv::floodFill(framed, {0, 0}, 1, nullptr, 0, 0, eight ? 4 : 8);
    ASSERT_TRUE(same(fill_holes(on_device(from_mat(ink)), {eight ? Connectivity::eight : Connectivity::four}),
                     bits_of(framed({1, 1, ink.cols, ink.rows}) != 1)))
        << round;
  }
}

TEST_P(OpenCVShapes, RegionsHaveItsBoxesCentroidsAndMeans) {
  const cv::Mat ink = blobs(173, 61, 1.5, 1);
  cv::Mat labels;
  cv::Mat stats;
  cv::Mat_<double> centroids;
  const int count =
      cv::connectedComponentsWithStats(ink, labels, stats, centroids, 4, CV_32S, cv::CCL_WU) - 1;
  const Image mask = on_device(from_mat(ink));
  EXPECT_TRUE(same(label(mask, {Connectivity::four}), from_mat(labels)));
  for (const Sample type :
       types_to_try(GetParam(), {Sample::u8, Sample::f32, Sample::u16, Sample::i16, Sample::i32})) {
    const HostImage values = reference::noise({ink.cols, ink.rows, 3, type}, 2);
    const std::vector<Region> found = regions(mask, as_view(values), {Connectivity::four});
    ASSERT_EQ(std::ssize(found), count);
    for (int number = 1; number <= count; ++number) {
      const Region& region = found[number - 1];
      const int* facts = stats.ptr<int>(number);
      EXPECT_EQ(region.box, (Rect{facts[0], facts[1], facts[2], facts[3]}));
      EXPECT_EQ(region.area, facts[cv::CC_STAT_AREA]);
      EXPECT_NEAR(region.centroid_x, centroids(number, 0), 1e-9);
      EXPECT_NEAR(region.centroid_y, centroids(number, 1), 1e-9);
      const cv::Scalar mean = cv::mean(to_mat(values.view()), labels == number);
      EXPECT_THAT(region.mean, testing::Pointwise(testing::DoubleNear(1e-6), {mean[0], mean[1], mean[2]}));
    }
  }
}

}  // namespace
}  // namespace pixkiln::test
