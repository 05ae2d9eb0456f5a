#include "tests/reference/warp.hpp"

#include <cmath>
#include <limits>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using Rows = std::vector<std::vector<double>>;

IN_BOTH_SCHEDULES(Warp);

constexpr std::array samplings{Sampling::nearest, Sampling::bilinear, Sampling::cubic};
constexpr std::array borders{Border::constant, Border::replicate, Border::mirror, Border::reflect,
                             Border::wrap};
constexpr double not_a_place = std::numeric_limits<double>::quiet_NaN();
constexpr double endless = std::numeric_limits<double>::infinity();

// Where the places are exact, only the rounding of sums in f32 is left. Those of two taps of u8 have none.
double rounding_of_sums(Sample type, Sampling sampling) {
  if (sampling == Sampling::nearest || (sampling == Sampling::bilinear && type == Sample::u8)) return 0;
  return type == Sample::f32 ? 1e-6 : 1;
}

// A driver compiles a program for each of these, so the rounds go through them in step, not in every pairing.
struct WarpRound {
  explicit WarpRound(int round)
      : channels(round % 4 + 1),
        type(round < 12       ? Sample::u8
             : round % 2 == 0 ? Sample::u16
                              : Sample::f32),
        sampling(samplings.at(round % 3)),
        border(borders.at(round % 5)) {
    for (int c = 0; c < channels; ++c) value.push_back(type == Sample::f32 ? 0.3 * c : 200 - 60 * c);
  }
  static constexpr int count = 18;

  int channels;
  Sample type;
  Sampling sampling;
  Border border;
  std::vector<double> value;
};

TEST_P(Warp, AFullMapGivesTheReference) {
  for (int round = 0; round < WarpRound::count; ++round) {
    const auto [channels, type, sampling, border, value] = WarpRound(round);
    // From tiny images that places miss by far, to large ones that most spans lie within.
    for (const int side : {1, 3, 20, 150}) {
      const HostImage pixels =
          reference::noise({pick(1 + side / 2, side), pick(1 + side / 2, side), channels, type}, round);
      const int spread = pick(0, 1) == 0 ? 60 : 3000;
      const HostImage map = reference::paint(
          {pick(1, 150), pick(1, 40), 2, Sample::f32},
          [&](int x, int y, int c) { return (c == 0 ? x : 4 * y) - 9 + pick(0, spread) / 256.0; });
      const RemapOptions options{map.shape().width, map.shape().height, sampling, border, value};
      ASSERT_TRUE(same(
          remap(as_view(pixels), as_view(map), options),
          reference::sample_places(
              pixels.view(), reference::places_by_mesh(map.view(), options.width, options.height), options),
          rounding_of_sums(type, sampling)))
          << "round " << round << ", side " << side;
    }
  }
}

TEST_P(Warp, AnAffineMatrixGivesTheReference) {
  for (int round = 0; round < 60; ++round) {
    const HostImage pixels = reference::noise({pick(1, 150), pick(1, 90), round % 2 == 0 ? 1 : 3}, round);
    // In 128ths every place is exact. Half of the rounds are near the identity, as a tilted page is.
    const int most = round % 4 < 2 ? 8 : 300;
    const auto near = [&](double usual) { return usual + pick(-most, most) / 128.0; };
    const Rows matrix{
        {near(1), near(0), near(pick(-9, 9))}, {near(0), near(1), near(pick(-9, 9))}, {0, 0, 1}};
    const RemapOptions options{pick(1, 150), pick(1, 60)};
    ASSERT_TRUE(
        same(warp(as_view(pixels),
                  {.matrix = matrix, .width = options.width, .height = options.height, .inverse = true}),
             reference::sample_places(pixels.view(), reference::places_by_matrix(matrix), options)))
        << "round " << round;
  }
}

// Its samples are their own places, so sampling it shows where each pixel came from.
HostImage own_places(int width, int height) {
  return reference::paint({width, height, 2, Sample::f32},
                          [](int x, int y, int c) { return c == 0 ? x : y; });
}

// One step of the places, and the rounding of the sums.
constexpr double one_step = 1.1 / 128;

TEST_P(Warp, PerspectivesAndMeshesAreWithinAStepAndAlikeInBothSchedules) {
  const HostImage pixels = own_places(2001, 301);
  const Image here = on_device(pixels);
  const Image there =
      upload(pixels.view(), context_for(GetParam() == Schedule::cpu ? Schedule::gpu : Schedule::cpu));
  for (int round = 0; round < 12; ++round) {
    const RemapOptions options{.width = pick(1, 700), .height = pick(1, 30), .border = Border::replicate};
    const auto some = [&](double most) { return most * pick(-1000, 1000) / 1000; };
    const Rows matrix{
        {2 + some(1), some(1), 99 + some(99)}, {some(0.2), 3, 150}, {some(1e-3), some(5e-3), 1}};
    const WarpOptions by_matrix{matrix, options.width, options.height, options.sampling, options.border,
                                {},     true};
    ASSERT_TRUE(same(warp(here, by_matrix),
                     reference::sample_places(pixels.view(), reference::places_by_matrix(matrix), options),
                     one_step));
    ASSERT_TRUE(same(warp(here, by_matrix), download(warp(there, by_matrix))));

    const Shape nodes{pick(1, round % 2 == 0 ? 9 : 900), pick(1, 9), 2, Sample::f32};
    const HostImage mesh = reference::paint(
        nodes, [&](int x, int y, int c) { return (c == 0 ? 1900.0 * x / nodes.width : 25 * y) + some(9); });
    const Image result = remap(here, as_view(mesh), options);
    ASSERT_TRUE(same(
        result,
        reference::sample_places(
            pixels.view(), reference::places_by_mesh(mesh.view(), options.width, options.height), options),
        one_step));
    ASSERT_TRUE(same(result, download(remap(there, upload(mesh.view(), there.context()), options))));
  }
}

TEST_P(Warp, TheMatrixTakesTheImageToTheResultAtAnyScale) {
  const HostImage pixels = reference::noise({41, 23}, 1);
  const HostImage moved = reference::paint({41, 23}, [&](int x, int y, int) {
    return x >= 5 && y < 21 ? reference::sample(pixels.view(), x - 5, y + 2) : 0;
  });
  for (const Rows& matrix : {Rows{{1, 0, 5}, {0, 1, -2}}, Rows{{-3, 0, -15}, {0, -3, 6}, {0, 0, -3}},
                             Rows{{-1, 0, -5}, {0, -1, 2}, {1e-12, 0, -1}}})
    EXPECT_TRUE(same(warp(on_device(pixels), {matrix}), moved));
}

TEST_P(Warp, NothingShowsBehindTheHorizon) {
  const Image white = on_device(reference::paint({40, 40}, [](int, int, int) { return 255; }));
  // The horizon is row 30 of the result, and the image's centre lands below it.
  for (const double sign : {1, -1}) {
    const Rows matrix{{sign, 0, 0}, {0, 0, 200 * sign}, {0, sign, -30 * sign}};
    EXPECT_TRUE(
        same(warp(white, {.matrix = matrix, .border = Border::replicate, .value = {7}, .inverse = true}),
             reference::paint({40, 40}, [](int, int y, int) { return y > 30 ? 255 : 7; })));
  }
}

TEST_P(Warp, WildPlacesAreSafe) {
  const HostImage pixels = reference::noise({50, 40}, 1);
  constexpr std::array wild{not_a_place, endless, -endless, 3e38, -3e9, 1e-42, 20.0};
  const HostImage map = reference::paint({49, 3, 2, Sample::f32},
                                         [&](int x, int, int c) { return wild.at(c == 0 ? x % 7 : x / 7); });
  for (const Border border : {Border::constant, Border::replicate, Border::wrap}) {
    const RemapOptions options{49, 3, Sampling::bilinear, border, {9}};
    EXPECT_TRUE(
        same(remap(on_device(pixels), on_device(map), options),
             reference::sample_places(pixels.view(), reference::places_by_mesh(map.view(), 49, 3), options)));
  }
  const HostImage nines = reference::paint({50, 40}, [](int, int, int) { return 9; });
  for (const double node : {not_a_place, endless}) {
    const HostImage mesh =
        reference::paint({2, 2, 2, Sample::f32}, [&](int x, int y, int) { return x + y == 2 ? node : 5; });
    EXPECT_TRUE(
        same(remap(on_device(pixels), on_device(mesh), {50, 40, Sampling::bilinear, Border::replicate, {9}}),
             nines));
  }
  for (const Rows& matrix : {Rows{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, Rows{{1e300, 0, 1e300}, {0, 1, 0}},
                             Rows{{1, 0, 1e9}, {0, 1, 0}}, Rows{{1, 0, 1}, {0, 1, 0}, {0, 0, 1e-320}},
                             Rows{{1, 0, 1}, {0, 1, 0}, {1e308, 1e308, 0}}})
    EXPECT_TRUE(same(warp(on_device(pixels), {.matrix = matrix, .value = {9}, .inverse = true}), nines));
}

TEST_P(Warp, BitsStayBitsAndClearPixelsLendNoColour) {
  const HostImage bits = reference::noise({70, 9, 1, Sample::bit}, 1);
  for (const double value : {0, 1}) {
    EXPECT_TRUE(same(warp(as_view(bits), {.matrix = {{1, 0, 3}, {0, 1, 0}}, .value = {value}}),
                     reference::paint(bits.shape(), [&](int x, int y, int) {
                       return x < 3 ? value : reference::sample(bits.view(), x - 3, y);
                     })));
  }
  const Image opaque = declare_alpha(
      on_device(reference::paint({2, 1, 2}, [](int, int, int c) { return c == 0 ? 200 : 255; })));
  const HostImage half_out = download(warp(opaque, {.matrix = {{1, 0, 0.5}, {0, 1, 0}}, .value = {30, 0}}));
  EXPECT_EQ(reference::sample(half_out.view(), 0, 0, 0), 200);
  EXPECT_EQ(reference::sample(half_out.view(), 0, 0, 1), 128);
}

TEST_P(Warp, MistakesAreNamed) {
  const Image image = on_device(reference::noise({8, 8, 3}, 1));
  const Rows same_place{{1, 0, 0}, {0, 1, 0}};
  EXPECT_REFUSED(warp(image, {}), "two or three rows of three numbers, and is missing");
  EXPECT_REFUSED(warp(image, {{{1, 0}, {0, 1}}}), "two or three rows of three");
  EXPECT_REFUSED(warp(image, {{{1, 0, 0}, {0, 1}}}), "matrix");
  EXPECT_REFUSED(warp(image, {{{1, 0, not_a_place}, {0, 1, 0}}}), "nan");
  EXPECT_REFUSED(warp(image, {{{endless, 0, 0}, {0, 1, 0}}}), "inf");
  EXPECT_REFUSED(warp(image, {{{0.1, 0.2, 0}, {0.3, 0.6, 0}}}), "has no inverse");
  EXPECT_REFUSED(warp(image, {.matrix = same_place, .value = {1, 2}}), "one for each channel");
  EXPECT_REFUSED(warp(image, {.matrix = same_place, .value = {0.5}}), "whole, from 0 to 255");
  EXPECT_REFUSED(warp(image, {same_place, max_side, max_side}), "limit");
  EXPECT_REFUSED(remap(image, convert(image, {.to = Sample::f32})), "must have two channels");
  EXPECT_REFUSED(remap(image, image), "f32");
}

}  // namespace
}  // namespace pixkiln::test
