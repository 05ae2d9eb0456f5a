#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Fusion);

std::uint64_t launches_for(const Image& image) {
  const std::uint64_t before = image.context().statistics().launches;
  image.evaluate();
  return image.context().statistics().launches - before;
}

void expect_fused(const Context& context, const ImageFunction& chain, std::uint64_t launches,
                  std::uint64_t unfused_launches) {
  const HostImage pixels = reference::noise({75, 33, 3}, 1);
  const Image fused = chain(upload(pixels.view(), context));
  const Image unfused = chain(upload(pixels.view(), open_context(context.schedule(), {.fusion = false})));
  EXPECT_EQ(launches_for(fused), launches);
  EXPECT_EQ(launches_for(unfused), unfused_launches);
  EXPECT_TRUE(same(fused, download(unfused)));
}

TEST_P(Fusion, PointwiseStepsShareALaunch) {
  const auto chain = [](const Image& image) {
    return threshold(
        convert(convert(grey(image), {.to = Sample::f32, .scale = 0.37}), {.scale = 2.1, .offset = 9}));
  };
  expect_fused(context(), chain, 1, 4);
}

TEST_P(Fusion, StepsJoinTheKernelBeforeThem) {
  expect_fused(
      context(),
      [](const Image& image) {
        return grey(resize(image, {40, 20}));
      },
      1, 2);
}

TEST_P(Fusion, ASharedStepIsComputedOnce) {
  const auto diamond = [](const Image& image) {
    const Image shared = grey(image);
    return merge({shared, convert(shared, {.scale = -1, .offset = 255})});
  };
  expect_fused(context(), diamond, 1, 3);
}

TEST_P(Fusion, AKernelThatOthersReadRunsOnce) {
  const Image scaled = resize(on_device(reference::noise({75, 33, 3}, 1)), {40, 20});
  const Image first = grey(scaled);
  const Image second = grey(scaled);
  EXPECT_EQ(launches_for(first), 2U);
  EXPECT_EQ(launches_for(second), 1U);
}

TEST_P(Fusion, NewSizesAndScalarsCompileNothing) {
  const auto programs_after = [](int width, int level) {
    threshold(on_device(reference::noise({width, 5}, 1)), {.level = level}).evaluate();
    return context().statistics().programs_compiled + context().statistics().programs_loaded;
  };
  const std::uint64_t before = programs_after(10, 20);
  EXPECT_EQ(programs_after(333, 200), before);
}

TEST_P(Fusion, AChainOfAnyLengthRunsAndIsReleased) {
  const Image start = on_device(reference::paint({20, 2, 1, Sample::f32}, [](int x, int, int) { return x; }));
  const auto chain = [&](int steps) {
    Image image = start;
    for (int step = 0; step < steps; ++step) image = convert(image, {.to = Sample::f32, .offset = 1});
    return image;
  };
  EXPECT_TRUE(same(chain(10000), reference::paint(start.shape(), [](int x, int, int) { return x + 10000; })));
  chain(200000);
}

}  // namespace
}  // namespace pixkiln::test
