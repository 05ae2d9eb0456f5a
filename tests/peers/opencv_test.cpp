#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/stitching/detail/blenders.hpp>

#include "tests/scenes.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(OpenCV);

cv::Mat to_mat(const PixelView& pixels) {
  // Or it might run its own OpenCL kernels, which are no oracle.
  cv::ocl::setUseOpenCL(false);
  const int depth =
      std::map<Sample, int>{{Sample::u8, CV_8U}, {Sample::i16, CV_16S}, {Sample::f32, CV_32F}}.at(
          pixels.shape.type);
  return cv::Mat(pixels.shape.height, pixels.shape.width, CV_MAKETYPE(depth, pixels.shape.channels),
                 const_cast<void*>(pixels.data), pixels.stride)
      .clone();
}

HostImage from_mat(const cv::Mat& mat) {
  return HostImage(
      PixelView{{mat.cols, mat.rows, mat.channels(), mat.depth() == CV_8U ? Sample::u8 : Sample::i16},
                mat.data,
                mat.step});
}

TEST_P(OpenCV, PyramidStepsGiveItsBits) {
  for (int round = 0; round < 100; ++round) {
    const HostImage pixels =
        reference::noise({pick(1, 70), pick(1, 30), 3, round % 2 == 0 ? Sample::u8 : Sample::i16}, round);
    cv::Mat down;
    cv::Mat up;
    cv::pyrDown(to_mat(pixels.view()), down);
    cv::pyrUp(to_mat(pixels.view()), up);
    ASSERT_TRUE(same(pyramid_down(on_device(pixels)), from_mat(down)));
    ASSERT_TRUE(same(pyramid_up(on_device(pixels)), from_mat(up)));
  }
}

TEST_P(OpenCV, NormalisingGivesItsBits) {
  const HostImage sums = reference::noise({500, 200, 3, Sample::i16}, 1);
  const HostImage random = reference::noise({500, 200, 1, Sample::f32}, 2);
  for (const Sample type : {Sample::i16, Sample::f32}) {
    const HostImage weights = reference::paint({500, 200, 1, type}, [&](int x, int y, int) {
      return (1 + 5 * reference::sample(random.view(), x, y)) * (type == Sample::i16 ? 256 : 1);
    });
    cv::Mat expected = to_mat(sums.view());
    cv::detail::normalizeUsingWeightMap(to_mat(weights.view()), expected);
    EXPECT_TRUE(same(normalise_by_weights(on_device(sums), on_device(weights)), from_mat(expected)));
  }
}

TEST_P(OpenCV, TheBlenderGivesItsResult) {
  for (int round = 0; round < 120; ++round) {
    const bool floats = round % 3 != 0;
    const MultiBandOptions options{round % 10, floats ? BlendWeights::f32 : BlendWeights::i16};
    const Scene scene(pick(0, 1 << 30), round % 4 == 1 && floats ? Sample::i16 : Sample::u8);
    cv::detail::MultiBandBlender blender(0, options.bands, floats ? CV_32F : CV_16S);
    blender.prepare(cv::Rect(scene.area.x, scene.area.y, scene.area.width, scene.area.height));
    for (const reference::Feed& feed : scene.feeds)
      blender.feed(to_mat(feed.image), to_mat(feed.mask), {feed.corner.x, feed.corner.y});
    cv::Mat image;
    cv::Mat mask;
    blender.blend(image, mask);

    const Blended actual = scene.blend(options, context());
    ASSERT_TRUE(same(actual.image, from_mat(image), floats ? 1 : 0)) << "round " << round;
    ASSERT_TRUE(same(actual.mask, from_mat(mask)));
  }
}

}  // namespace
}  // namespace pixkiln::test
