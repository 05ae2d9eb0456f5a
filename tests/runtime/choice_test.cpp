#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using testing::HasSubstr;

std::vector<PlatformInfo> laptop() {
  const auto gpu = DeviceType::gpu;
  return {
      {.devices = {{.index = 0,
                    .name = "pthread-skylake",
                    .platform = "Portable Computing Language",
                    .shares_memory = true}}},
      {.name = "No devices"},
      {.devices = {{.index = 1,
                    .name = "Iris Xe",
                    .type = gpu,
                    .compute_units = 96,
                    .clock_mhz = 1300,
                    .shares_memory = true}}},
      {.devices = {{.index = 2, .name = "GeForce 1650", .type = gpu, .compute_units = 14, .clock_mhz = 1500},
                   {.index = 3, .name = "GeForce 4090", .type = gpu, .compute_units = 128, .clock_mhz = 2500},
                   {.index = 4,
                    .name = "Broken",
                    .type = gpu,
                    .compute_units = 999,
                    .clock_mhz = 9000,
                    .usable = false}}}};
}

TEST(DeviceChoice, FollowsTheRequestOverAllPlatforms) {
  const std::map<std::string, int> expected{{"gpu", 3},  {"CPU", 0},     {"1", 1},        {"iris", 1},
                                            {"1650", 2}, {"geforce", 3}, {"portable", 0}, {"PoCL", 0}};
  for (const auto& [request, index] : expected)
    EXPECT_EQ(choose_device(laptop(), request).device.index, index) << request;
}

TEST(DeviceChoice, DefaultIsTheBestGpuElseACpu) {
  // A blank request is the default without PIXKILN_DEVICE, which the tests may be running under.
  EXPECT_EQ(choose_device(laptop(), " ").device.index, 3);
  EXPECT_EQ(choose_device({laptop()[0]}, " ").reason, "there is no GPU");
}

TEST(DeviceChoice, NeverFallsBackFromARequest) {
  EXPECT_THAT(refusal<DeviceError>([] { choose_device({laptop()[0]}, "gpu"); }),
              HasSubstr("0: pthread-skylake"));
  EXPECT_THAT(refusal<DeviceError>([] { choose_device(laptop(), "4"); }), HasSubstr("matches '4'"));
}

TEST(DeviceChoice, SaysWhatToInstall) {
  EXPECT_THAT(refusal<DeviceError>([] { choose_device({}); }), HasSubstr("pocl-opencl-icd"));
  EXPECT_THAT(refusal<DeviceError>([] { choose_device({laptop()[1]}); }), HasSubstr("POCL_CACHE_DIR"));
}

TEST(DeviceChoice, AContextInTheBackgroundFailsAtFirstUse) {
  const Context context = Context::open_in_background({.device = "no such device"});
  EXPECT_THROW(context.finish(), DeviceError);
}

}  // namespace
}  // namespace pixkiln::test
