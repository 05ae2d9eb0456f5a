#include <bit>
#include <cmath>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(ExpLog);

// In units of the last place. An infinity or NaN must be matched exactly.
template <typename T>
long double worst_error(const HostImage& input, const Image& result, long double (*exact)(long double)) {
  const HostImage output = download(result);
  long double worst = 0;
  for (int y = 0; y < input.shape().height; ++y) {
    for (int x = 0; x < input.shape().width; ++x) {
      const long double wanted = exact(input.row<T>(y)[x]);
      const T nearest = static_cast<T>(wanted);
      const T got = output.row<T>(y)[x];
      if (got == nearest || (std::isnan(got) && std::isnan(nearest))) continue;
      if (!std::isfinite(got) || !std::isfinite(nearest)) return INFINITY;
      worst = std::max(worst, std::abs(got - wanted) /
                                  (std::nextafter(std::abs(nearest), T{INFINITY}) - std::abs(nearest)));
    }
  }
  return worst;
}

// A third each: any bits at all, the range in which exp is finite, and the neighbourhood of 1.
template <typename T, typename Bits>
void expect_within_3_ulp(Sample type, double reach, const Context& context) {
  std::mt19937_64 random(GTEST_FLAG_GET(random_seed));
  const HostImage input = reference::paint({1001, 900, 1, type}, [&](int, int y, int) -> double {
    if (y % 3 == 0) return std::bit_cast<T>(static_cast<Bits>(random()));
    return y % 3 == 1 ? std::uniform_real_distribution(-reach, reach)(random)
                      : std::uniform_real_distribution(0.5, 2.0)(random);
  });
  const Image image = upload(input.view(), context);
  EXPECT_LE(worst_error<T>(input, exp(image), expl), 3);
  EXPECT_LE(worst_error<T>(input, log(image), logl), 3);
}

TEST_P(ExpLog, AreWithin3UlpOfLongDouble) {
  expect_within_3_ulp<float, std::uint32_t>(Sample::f32, 105, context());
  expect_within_3_ulp<double, std::uint64_t>(Sample::f64, 750, context());
}

TEST_P(ExpLog, HaveIeeesSpecialCases) {
  for (const Sample type : {Sample::f32, Sample::f64}) {
    EXPECT_TRUE(same(log(as_view(row_of(type, {0, -0.0, -1, 1, INFINITY, -INFINITY, NAN}))),
                     row_of(type, {-INFINITY, -INFINITY, NAN, 0, INFINITY, NAN, NAN})));
    EXPECT_TRUE(same(exp(as_view(row_of(type, {0, 1000, -1000, INFINITY, -INFINITY, NAN}))),
                     row_of(type, {1, INFINITY, 0, INFINITY, 0, NAN})));
  }
  const Image values = on_device(row_of(Sample::f32, {0, -1, 1, 89, -110}));
  EXPECT_TRUE(same(log(values), row_of(Sample::f32, {-INFINITY, NAN, 0, 4.4886, NAN}), 1e-4));
  EXPECT_TRUE(same(exp(values), row_of(Sample::f32, {1, 0.36788, 2.71828, INFINITY, 0}), 1e-5));
}

}  // namespace
}  // namespace pixkiln::test
