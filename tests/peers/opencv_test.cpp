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

// OpenCV rounds places to 1/32 of a pixel, and we to 1/128. So in 32nds only the sums' rounding differs.
TEST_P(OpenCV, RemapIsWithinOneAtEveryBorder) {
  const HostImage pixels = reference::noise({61, 47, 3}, 1);
  // Odd 32nds are never halfway between pixels, where OpenCV's nearest is the even one.
  const HostImage map = reference::paint({91, 37, 2, Sample::f32},
                                         [&](int, int, int) { return (2 * pick(-1500, 2500) + 1) / 32.0; });
  constexpr std::array borders{cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101,
                               cv::BORDER_REFLECT, cv::BORDER_WRAP};
  constexpr std::array samplings{cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC};
  for (int round = 0; round < 15; ++round) {
    cv::Mat expected;
    cv::remap(to_mat(pixels.view()), expected, to_mat(map.view()), cv::noArray(), samplings.at(round % 3),
              borders.at(round % 5), {10, 20, 30});
    const RemapOptions options{.sampling = static_cast<Sampling>(round % 3),
                               .border = static_cast<Border>(round % 5),
                               .value = {10, 20, 30}};
    ASSERT_TRUE(
        same(remap(as_view(pixels), on_device(map), options), from_mat(expected), round % 3 == 0 ? 0 : 1))
        << "round " << round;
  }
}

// The places differ by up to 1/64 + 1/256 along each axis, and neighbours in noise by up to 255.
TEST_P(OpenCV, WarpsAreWithinTheRoundingOfItsPlaces) {
  constexpr double bound = 10;
  const HostImage pixels = reference::noise({131, 97, 3}, 1);
  cv::Mat expected;
  cv::warpAffine(to_mat(pixels.view()), expected, cv::Matx23d(0.9, 0.31, -7.3, -0.2, 1.17, 11), {150, 101});
  EXPECT_TRUE(same(warp(as_view(pixels), {{{0.9, 0.31, -7.3}, {-0.2, 1.17, 11}}, 150, 101}),
                   from_mat(expected), bound));
  cv::warpPerspective(to_mat(pixels.view()), expected,
                      cv::Matx33d(1.2, 0.1, 3, 0.05, 1.4, -9, 0.002, 0.001, 1), {150, 101});
  EXPECT_TRUE(same(warp(as_view(pixels), {{{1.2, 0.1, 3}, {0.05, 1.4, -9}, {0.002, 0.001, 1}}, 150, 101}),
                   from_mat(expected), bound));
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
