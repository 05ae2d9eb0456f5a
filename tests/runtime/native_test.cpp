#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "runtime/native/backend.hpp"
#include "tests/checks/checks.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

class Native : public testing::Test {
 protected:
  void SetUp() override {
    if (!runtime::native::was_built()) GTEST_SKIP() << "built without the native back end";
  }

  static Context open(const runtime::TestSettings& settings = {}) {
    return Context(std::make_shared<runtime::Device>(ContextOptions{.device = "native"}, settings));
  }

  static void expect_all_checks_to_pass(const Context& context) {
    for (const checks::Check& check : checks::select_checks({}))
      EXPECT_EQ(checks::fault_in(check, context), "") << check.name;
    EXPECT_EQ(context.runtime()->guard_violations(), 0U);
  }
};

TEST_F(Native, IsListedLastAndIsWhatCpuMeans) {
  const std::vector<PlatformInfo> platforms = list_platforms();
  const DeviceInfo& last = platforms.back().devices.at(0);
  EXPECT_EQ(last.name, "native");
  EXPECT_EQ(choose_device(platforms, "cpu").device.index, last.index);
  EXPECT_EQ(open().device().index, last.index);
}

TEST_F(Native, PassesEveryCheckStepByStep) {
  expect_all_checks_to_pass(open({.guard_buffers = true, .precompiled_chains = false}));
}

TEST_F(Native, PassesEveryCheckWithEachInstructionSet) {
  for (const std::string_view name : runtime::native::instruction_set_names) {
    SCOPED_TRACE(name);
    setenv("PIXKILN_NATIVE_ISA", std::string(name).c_str(), 1);
    const Context context = open({.guard_buffers = true});
    unsetenv("PIXKILN_NATIVE_ISA");
    expect_all_checks_to_pass(context);
  }
}

// Light steps share a stage, two at a time.
TEST_F(Native, RunsAnyArithmeticOnFloats) {
  const std::array<Context, 2> contexts{open({.guard_buffers = true}), open({.fusion = false})};
  const auto compute = [](const Context& context, int round) {
    std::mt19937 random(GTEST_FLAG_GET(random_seed) + round);
    const auto noise = [&](Sample type) {
      return upload(reference::noise({70, 3, 1 + round % 3, type}, random() % 100).view(), context);
    };
    const auto converted = [&](const Image& image, Sample to) {
      return convert(image, {.to = to, .rounding = random() % 2 == 0 ? Rounding::even : Rounding::away});
    };
    const auto input = [&] {
      return random() % 2 == 0 ? noise(Sample::f32) : converted(noise(Sample::u8), Sample::f32);
    };
    Image result = input();
    for (int steps = round % 5; steps > 0; --steps) {
      const auto operation = std::array{add, subtract, multiply}.at(random() % 3);
      const Operand other = std::array<Operand, 3>{input(), result, 1.7}.at(random() % 3);
      result = random() % 2 == 0 ? operation(result, other) : operation(other, result);
    }
    return random() % 2 == 0 ? result : converted(result, Sample::u8);
  };
  for (int round = 0; round < 3000; ++round)
    ASSERT_TRUE(same(compute(contexts[0], round), download(compute(contexts[1], round)))) << round;
}

// No sequence of calls may need a program that was not compiled, and fusing may change no result.
TEST_F(Native, RunsAnyChainOfOperations) {
  const Context fusing = open({.guard_buffers = true});
  const Context plain = open({.fusion = false});
  std::vector<std::string> calls{"resize:width=37", "resize:width=90,filter=bilinear", "crop:x=3,y=1",
                                 "rotate:degrees=90", "rotate:degrees=7"};
  for (const Sample type : number_types) calls.push_back("convert:scale=0.7,to=" + std::string(name(type)));
  for (const Operation& operation : operations()) {
    if (operation.name != "expression" && operation.name != "kernel") calls.push_back(operation.name);
  }
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int round = 0; round < 1500; ++round) {
    const Shape shape{40 + round % 37, 23, 1 + round % 4, number_types.at(random() % number_types.size())};
    const HostImage pixels = reference::noise(shape, round);
    Image fused = upload(pixels.view(), fusing);
    Image unfused = upload(pixels.view(), plain);
    std::string chain = to_string(shape);
    for (int tries = 0; tries < 8; ++tries) {
      const std::string& call = calls[random() % calls.size()];
      if (!refusal([&] { fused = parse_operation(call)(fused); }).empty()) continue;
      unfused = parse_operation(call)(unfused);
      chain += " " + call;
    }
    EXPECT_EQ(refusal<DeviceError>([&] { EXPECT_TRUE(same(fused, download(unfused))) << chain; }), "")
        << chain;
  }
  EXPECT_EQ(fusing.runtime()->guard_violations(), 0U);
}

TEST_F(Native, GoesOnInAForkedChildWhileTheParentWorks) {
  const Context context = open();
  const HostImage page = reference::page({900, 700}, 1);
  const HostImage expected = reference::otsu(page.view());
  const Image image = upload(page.view(), context);
  const auto works = [&] { return static_cast<bool>(same(otsu(image), expected)); };
  const auto child_works = [&] {
    const pid_t child = fork();
    if (child == 0) {
      // A hang ends the child.
      alarm(60);
      _exit(works() ? 0 : 1);
    }
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0;
  };
  EXPECT_TRUE(works());
  EXPECT_TRUE(child_works());
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) otsu(image).evaluate();
  });
  for (int round = 0; round < 20; ++round) ASSERT_TRUE(child_works());
}

}  // namespace
}  // namespace pixkiln::test
