// The fixture for kernels: each test runs in both schedules, on the device that PIXKILN_DEVICE or
// `--device` names, with buffers poisoned before use and checked for stores past their end. The native device
// leaves the GPU schedule to a driver.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "pixkiln/pixkiln.hpp"
#include "runtime/device.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::test {

Context open_context(Schedule schedule, const runtime::TestSettings& settings);

/// The request for the tests' device or, in place of the native one, for a driver's.
std::string driver_request();
/// For what only a driver does: compiling, caching, transfers and sharing buffers with the caller.
Context open_driver(Schedule schedule, const runtime::TestSettings& settings);

/// Guarded, and shared by all tests. In the GPU schedule it copies as a discrete card does.
const Context& context_for(Schedule schedule);

class DeviceTest : public testing::TestWithParam<Schedule> {
 protected:
  void TearDown() override;

  [[nodiscard]] static const Context& context() { return context_for(GetParam()); }
  [[nodiscard]] static Image on_device(const HostImage& pixels) { return upload(pixels.view(), context()); }
  /// The same pixels as an unaligned view into noise, which must never reach a result.
  [[nodiscard]] static Image as_view(const HostImage& pixels);

  /// From `low` to `high`. The seed is printed at the start, and `--gtest_random_seed` sets it.
  int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

 private:
  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

std::string schedule_name(const testing::TestParamInfo<Schedule>& info);

#define IN_BOTH_SCHEDULES(suite)                                                   \
  using suite = DeviceTest; /* NOLINT(bugprone-macro-parentheses) */               \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Schedule::cpu, Schedule::gpu), \
                           ::pixkiln::test::schedule_name)

inline constexpr std::array number_types{Sample::u8,  Sample::i8,  Sample::u16, Sample::i16,
                                         Sample::i32, Sample::f32, Sample::f64};

inline HostImage row_of(Sample type, const std::vector<double>& values) {
  return reference::paint({static_cast<int>(values.size()), 1, 1, type},
                          [&](int x, int, int) { return values[x]; });
}

testing::AssertionResult same(const PixelView& actual, const PixelView& expected, double tolerance = 0);
testing::AssertionResult same(const Image& actual, const HostImage& expected, double tolerance = 0);

/// The message of the `Expected` that `call` throws; empty if it throws none.
template <typename Expected = ArgumentError, typename Call>
std::string refusal(Call call) {
  try {
    call();
  } catch (const Expected& error) {
    return error.what();
  }
  return {};
}

#define EXPECT_REFUSED(statement, words) \
  EXPECT_THAT(::pixkiln::test::refusal([&] { statement; }), testing::HasSubstr(words))

/// An empty folder, removed with its content at the end.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  std::filesystem::path path_;
};

}  // namespace pixkiln::test
