#include <cmath>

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
