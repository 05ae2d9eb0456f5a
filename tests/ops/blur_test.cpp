#include <cmath>

#include "base/layout.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Blur);

using reference::weighted_mean;

TEST_P(Blur, ABoxIsTheExactMean) {
  for (const auto& [channels, type] : {std::pair{1, Sample::u8}, {3, Sample::u8}, {2, Sample::i32}}) {
    for (int round = 0; round < 20; ++round) {
      const HostImage pixels = reference::noise({pick(1, 90), pick(1, 20), channels, type}, round);
      const BoxOptions box{pick(1, 25), pick(1, 12)};
      ASSERT_TRUE(
          same(box_blur(as_view(pixels), box),
               weighted_mean(pixels, std::vector<double>(box.width, 1), std::vector<double>(box.height, 1))));
    }
  }
}

TEST_P(Blur, ALargeBoxIsTheExactMeanOfEveryType) {
  for (const Sample type : number_types) {
    const int channels = type == Sample::u8 ? 3 : 1;
    // Blocks that end with the image, before it and after it, and windows that are mirrored many times.
    for (const BoxOptions& box :
         {BoxOptions{50, 1}, {pick(48, 70), 3}, {2, pick(49, 70)}, {1, 51}, {2001, 1}}) {
      const int most = box.width == 2001 ? 9 : 130;
      const Shape shape{pick(1, box.width > 2 ? most : 40), pick(1, box.height > 3 ? most : 5), channels,
                        type};
      const HostImage pixels = reference::noise(shape, 1);
      const HostImage mean =
          weighted_mean(pixels, std::vector<double>(box.width, 1), std::vector<double>(box.height, 1));
      // The quotient of 16-bit sums is an f32, which may lie on the other side of a half.
      const double tolerance = is_float(type) ? 2e-5 : sample_bytes(type) == 2 ? 1 : 0;
      ASSERT_TRUE(same(box_blur(as_view(pixels), box), mean, tolerance)) << box.width << "x" << box.height;
    }
  }
}

TEST_P(Blur, TheLargestBoxKeepsTheBrightestFlatImage) {
  for (const auto& [shape, value] : {std::pair{Shape{19, 5, 3}, 255},
                                     {{19, 5, 1, Sample::u16}, 65535},
                                     {{19, 5, 1, Sample::i16}, -32768},
                                     {{19, 5, 1, Sample::i32}, INT32_MAX}}) {
    const HostImage flat = reference::paint(shape, [level = value](int, int, int) { return level; });
    EXPECT_TRUE(same(box_blur(on_device(flat), {2001, 2001}), flat));
  }
}

TEST_P(Blur, ANanOrAHugeSampleReachesOnlyTheBoxesThatHoldIt) {
  for (const double odd : {double{NAN}, double{INFINITY}, 1e30}) {
    const HostImage pixels = reference::paint(
        {150, 130, 1, Sample::f32}, [&](int x, int y, int) { return x == 47 && y == 40 ? odd : 0.25; });
    const HostImage mean = download(box_blur(on_device(pixels), {31, 41}));
    for (int y = 0; y < 130; ++y) {
      for (int x = 0; x < 150; ++x)
        ASSERT_EQ(mean.row<float>(y)[x] == 0.25F, std::abs(x - 47) > 15 || std::abs(y - 40) > 20)
            << x << "," << y;
    }
  }
}

TEST(BoxBlur, ALargeBoxOfFloatsHasTheSameBitsInBothSchedules) {
  const HostImage pixels = reference::noise({150, 130, 1, Sample::f32}, 1);
  const auto blurred = [&](Schedule schedule) {
    return box_blur(upload(pixels.view(), context_for(schedule)), {40, 57});
  };
  EXPECT_TRUE(same(blurred(Schedule::gpu), download(blurred(Schedule::cpu))));
}

TEST_P(Blur, AGaussianReachesThreeSigmas) {
  std::vector<double> weights;
  for (int offset = -6; offset <= 6; ++offset)
    weights.push_back(std::exp(-offset * offset / (2 * 1.7 * 1.7)));
  for (const Shape shape : {Shape{77, 31, 3}, Shape{77, 4, 1, Sample::f32}}) {
    const HostImage pixels = reference::noise(shape, 1);
    EXPECT_TRUE(same(gaussian_blur(as_view(pixels), {.sigma = 1.7}), weighted_mean(pixels, weights, weights),
                     shape.type == Sample::u8 ? 1 : 1e-6));
  }
  EXPECT_REFUSED(gaussian_blur(on_device(reference::noise({4, 4}, 1)), {.sigma = 0}), "sigma is '0'");
}

}  // namespace
}  // namespace pixkiln::test
