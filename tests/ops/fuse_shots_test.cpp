#include "tests/reference/fusion.hpp"

#include "ops/fusion/aligner.hpp"
#include "ops/pyramid/filters.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Shots);

// With a clear corner and partly opaque stripes, if it has alpha.
HostImage shot_of(const Shape& shape, int seed) {
  const HostImage noise = reference::noise(shape, seed);
  const double white = panorama::white_of(shape.type);
  return reference::paint(shape, [&](int x, int y, int c) {
    if (!has_alpha(shape) || c + 1 < shape.channels) return reference::sample(noise.view(), x, y, c);
    return x + y < 12 ? 0 : reference::saturate(x % 3 == 0 ? white / 3 : white, shape.type);
  });
}

TEST_P(Shots, EqualTheReference) {
  for (int round = 0; round < 16; ++round) {
    // Each type and count of channels costs a driver seconds to compile.
    const auto [channels, type] = std::array<std::pair<int, Sample>, 4>{
        {{3, Sample::u8}, {4, Sample::u8}, {2, Sample::u16}, {3, Sample::u8}}}[round % 4];
    const bool has_positions = round % 4 >= 2;
    const Shape size{pick(1, round == 0 ? 3 : 90), pick(1, 50), channels, type};
    const int count = round == 1 ? 6 : pick(1, 3);
    std::vector<HostImage> pixels;
    std::vector<reference::PlacedLayer> placed;
    std::vector<Image> shots;
    Rect canvas;
    for (int i = 0; i < count; ++i) {
      const Point at = has_positions && i > 0 ? Point{pick(0, 40), pick(0, 20)} : Point{};
      pixels.push_back(shot_of(size, pick(0, 1 << 30)));
      placed.push_back({pixels.back().view(), at});
      shots.push_back(as_view(pixels.back()).with_metadata({.position = at}));
      canvas = enclose(canvas, {at.x, at.y, size.width, size.height});
    }
    // In 8 bits, two shots often have the same weight, which rounding then tells apart.
    const ShotFusionOptions options{.hard_mask = round % 8 == 2,
                                    .levels = pick(1, pyramid::fitting_levels({canvas.width, canvas.height})),
                                    .wrap = static_cast<Wrap>(round / 4)};
    const Image result = fuse_shots(shots, options);
    ASSERT_TRUE(same(result, reference::fuse_shots(placed, result.shape(), options), 1)) << "round " << round;
  }
}

TEST_P(Shots, ThatAreAlikeGiveThemselvesBack) {
  const HostImage photo = reference::noise({pick(40, 200), pick(40, 100), 3}, pick(0, 1 << 30));
  for (const int count : {1, 3, 7})
    EXPECT_TRUE(same(fuse_shots(std::vector(count, on_device(photo))), photo));
}

TEST_P(Shots, AreRefusedIfTheyDisagree) {
  const Image shot = on_device(reference::noise({8, 8, 3}, 1));
  EXPECT_REFUSED(fuse_shots({}), "was given 0");
  EXPECT_REFUSED(fuse_shots({shot, on_device(reference::noise({8, 9, 3}, 1))}), "must have one size");
  EXPECT_REFUSED(fuse_shots({shot, on_device(reference::noise({8, 8}, 1))}), "must agree");
  EXPECT_REFUSED(fuse_shots({shot}, {.weights = {.exposure_weight = 2}}), "exposure_weight");
  EXPECT_REFUSED(fuse_shots({shot}, {.weights = {.exposure_cutoff = "90%:10%"}}), "LOWER below UPPER");
  EXPECT_REFUSED(fuse_shots({shot}, {.levels = 0}), "fuse: levels");
}

// These take many kernels of other operations, which have their own tests in both schedules.
const Context& on_cpu() {
  return context_for(Schedule::cpu);
}

TEST(Stacks, FloatsThatAreNotFiniteAreGaps) {
  const Shape shape{50, 40, 1, Sample::f32};
  const HostImage even = reference::paint(shape, [](int, int, int) { return 0.25; });
  const HostImage broken = reference::paint(shape, [](int x, int y, int) {
    return x != y ? 0.25 : x % 2 == 0 ? NAN : HUGE_VAL;
  });
  EXPECT_TRUE(same(fuse_shots({upload(broken.view(), on_cpu()), upload(even.view(), on_cpu())}), even, 1e-6));
}

TEST(Stacks, FocusTakesEachPartFromTheSharpShot) {
  const Image sharp = upload(reference::blobs({160, 90}, 1), on_cpu());
  const Image soft = gaussian_blur(sharp, {3});
  const Image left = upload(reference::paint({160, 90}, [](int x, int, int) { return x < 80; }), on_cpu());
  const Image fused = fuse_shots({select(left, sharp, soft), select(left, soft, sharp)}, {.focus = true});
  const auto error_of = [&](const Image& image) { return mean(max(image, sharp) - min(image, sharp))[0]; };
  EXPECT_GT(error_of(soft), 10);
  EXPECT_LT(error_of(fused), 0.5);
}

TEST(Stacks, AlignsToAFractionOfAPixelAcrossExposures) {
  const Shape shape{300, 220};
  const fusion::Canvas canvas{on_cpu().runtime(), shape};
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const auto up_to = [&](double most) { return std::uniform_real_distribution(-most, most)(random); };
  fusion::Aligner aligner;
  const auto align = [&](const HostImage& pixels) {
    const graph::Surface planes = graph::evaluate(upload(pixels.view(), on_cpu()));
    return aligner.align(fusion::Measures(canvas, planes, false));
  };
  align(reference::blobs(shape, 1));
  for (const double gain : {0.15, 2.0, 0.5}) {
    const fusion::Similarity seen{std::polar(1 + up_to(0.03), up_to(0.06)), {up_to(20), up_to(20)}};
    const fusion::Alignment found = align(reference::blobs(shape, 1, seen.factor, seen.shift, gain));
    ASSERT_EQ(found.trouble, "");
    const auto [factor, shift] = seen.after(found.to_shot.value_or(fusion::Similarity{}));
    for (const std::complex<double> corner : {std::complex<double>(), {300, 0}, {0, 220}, {300, 220}})
      EXPECT_LT(std::abs(factor * corner + shift - corner), 0.15) << "gain " << gain;
  }
  EXPECT_THAT(align(reference::blobs(shape, 2)).trouble, testing::HasSubstr("cannot be aligned"));
}

}  // namespace
}  // namespace pixkiln::test
