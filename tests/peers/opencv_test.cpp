#include <opencv2/imgproc.hpp>
#include <opencv2/stitching/detail/blenders.hpp>

#include "tests/peers/mats.hpp"
#include "tests/scenes.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(OpenCV);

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

TEST_P(OpenCV, ArithmeticAndBlursAgree) {
  const HostImage first = reference::noise({131, 47, 3}, 1);
  const HostImage second = reference::noise({131, 47, 3}, 2);
  const cv::Mat a = to_mat(first.view());
  EXPECT_TRUE(same(on_device(first) / on_device(second), from_mat(a / to_mat(second.view()))));
  cv::Mat blurred;
  cv::blur(a, blurred, {6, 9});
  EXPECT_TRUE(same(box_blur(as_view(first), {6, 9}), from_mat(blurred), 1));
  cv::GaussianBlur(a, blurred, {13, 13}, 2);
  EXPECT_TRUE(same(gaussian_blur(as_view(first), {.sigma = 2}), from_mat(blurred), 1));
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
