#include "tests/device_test.hpp"

#include <cstdlib>
#include <iostream>

#include "tests/checks/example_checks.hpp"

namespace pixkiln::test {

Context open_context(Schedule schedule, const runtime::TestSettings& settings) {
  // Saving a binary makes PoCL compile it a second time.
  const ContextOptions options{
      .device = schedule == Schedule::gpu ? driver_request() : "", .schedule = schedule, .disk_cache = false};
  return Context(std::make_shared<runtime::Device>(options, settings));
}

std::string driver_request() {
  if (!Context::standard().runtime()->is_native()) return {};
  std::vector<PlatformInfo> drivers = list_platforms();
  drivers.pop_back();
  return std::to_string(choose_device(drivers, " ").device.index);
}

Context open_driver(Schedule schedule, const runtime::TestSettings& settings) {
  return Context(std::make_shared<runtime::Device>(
      ContextOptions{.device = driver_request(), .schedule = schedule, .disk_cache = false}, settings));
}

const Context& context_for(Schedule schedule) {
  // Leaked for the same reason as the standard context.
  static const auto* cpu = new Context(open_context(Schedule::cpu, {.guard_buffers = true}));
  static const auto* gpu =
      new Context(open_context(Schedule::gpu, {.separate_memory = true, .guard_buffers = true}));
  return schedule == Schedule::cpu ? *cpu : *gpu;
}

void DeviceTest::TearDown() {
  context().finish();
  EXPECT_EQ(context().runtime()->guard_violations(), 0U) << "a kernel stored past the end of a buffer";
}

Image DeviceTest::as_view(const HostImage& pixels) {
  return checks::view_into_noise(pixels, context());
}

std::string schedule_name(const testing::TestParamInfo<Schedule>& info) {
  return info.param == Schedule::cpu ? "cpu_schedule" : "gpu_schedule";
}

testing::AssertionResult same(const PixelView& actual, const PixelView& expected, double tolerance) {
  const std::string difference = reference::difference(actual, expected, tolerance);
  return difference.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << difference;
}

testing::AssertionResult same(const Image& actual, const HostImage& expected, double tolerance) {
  return same(Download(actual).pixels(), expected.view(), tolerance);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "pixkiln-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::filesystem::path> TemporaryFolder::files() const {
  return {std::filesystem::directory_iterator(path_), {}};
}

}  // namespace pixkiln::test

int main(int argc, char** argv) try {
  GTEST_FLAG_SET(random_seed, 1);
  testing::InitGoogleMock(&argc, argv);
  if (argc == 3 && std::string_view(argv[1]) == "--device") {
    setenv("PIXKILN_DEVICE", argv[2], 1);
  } else if (argc > 1) {
    std::cerr << "usage: " << argv[0] << " [--device NAME] [--gtest_...]\n";
    return 2;
  }
  // PoCL would otherwise hide a division by zero in host code.
  setenv("POCL_SIGFPE_HANDLER", "0", 1);
  const int seed = GTEST_FLAG_GET(random_seed);
  setenv("RC_PARAMS", ("seed=" + std::to_string(seed)).c_str(), 0);
  std::cout << "device: " << pixkiln::Context::standard().device().name << ", seed: " << seed << std::endl;
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
