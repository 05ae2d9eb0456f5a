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

TEST_P(Fusion, DitheringTakesNoLaunchOfItsOwn) {
  const auto launches = [](bool dither) {
    const Frame deep({PixelFormat::gray16, 75, 33},
                     {on_device(reference::noise({75, 33, 1, Sample::u16}, 1))});
    const std::uint64_t before = context().statistics().launches;
    convert(deep, {.pixels = PixelFormat::gray, .size = {40, 20}, .dither = dither}).planes()[0].evaluate();
    return context().statistics().launches - before;
  };
  EXPECT_EQ(launches(true), launches(false));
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

Image gamma_curve(const Image& image, double gamma) {
  return convert(exp(gamma * log(convert(image, {.to = Sample::f32}) / 255 + 0.01)) * 255 - 3, {});
}

TEST_P(Fusion, AChainOnOneByteBecomesATable) {
  expect_fused(
      context(), [](const Image& image) { return gamma_curve(image, 0.45); }, 1, 9);
  const auto from_signed = [](const Image& image) {
    const Image bytes = convert(reorder(image, {0}), {.to = Sample::i8, .offset = -128});
    bytes.evaluate();
    const Image real = convert(bytes, {.to = Sample::f64});
    return merge({sqrt(abs(real)), real});
  };
  expect_fused(context(), from_signed, 1, 4);

  const Image colour = on_device(reference::noise({75, 33, 3}, 1));
  EXPECT_THAT(explain(gamma_curve(colour, 0.45)),
              testing::StartsWith("tabulated: convert, divide, add, log"));
  EXPECT_THAT(explain(gamma_curve(grey(colour), 0.45)), testing::StartsWith("pointwise: grey"));
  gamma_curve(colour, 0.45).evaluate();
  const Statistics before = context().statistics();
  gamma_curve(colour, 2.2).evaluate();
  EXPECT_EQ(context().statistics().programs_compiled + context().statistics().programs_loaded,
            before.programs_compiled + before.programs_loaded);
}

TEST_P(Fusion, ExplainShowsTheLaunchesAndRunsNothing) {
  const HostImage pixels = reference::noise({75, 33}, 1);
  const Image shared = resize(on_device(pixels), {40, 20}) + 0;
  const Image result = histogram(max(shared, shared));
  const std::uint64_t before = context().statistics().launches;
  EXPECT_EQ(explain(result), "resize: resize, add, max -> 40x20 u8 with 1 channel\nhistogram\n");
  EXPECT_THAT(explain(result, {.source = true}), testing::HasSubstr("KERNEL histogram"));
  EXPECT_EQ(context().statistics().launches, before);
  EXPECT_TRUE(
      same(result, reference::histogram(reference::resize(pixels.view(), 40, 20, Filter::lanczos).view())));
  EXPECT_EQ(explain(result), "");
}

TEST_P(Fusion, TenThousandStepsOnBytesWork) {
  Image image = on_device(row_of(Sample::u8, {0, 100, 255}));
  for (int step = 0; step < 5000; ++step) image = (image + 2) - 2;
  EXPECT_TRUE(same(image, row_of(Sample::u8, {0, 100, 253})));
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
