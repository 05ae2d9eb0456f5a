#include <cmath>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Alpha);

// Each operation that mixes pixels. Rotation brings in a clear background.
std::map<std::string, ImageFunction> mixing_operations() {
  std::map<std::string, ImageFunction> all;
  for (const char* text :
       {"resize:width=23", "resize:width=150", "gaussian_blur:sigma=2", "box_blur:width=5,height=4",
        "box_blur:width=61", "rotate:degrees=20,background=0",
        "warp:matrix=((1,0.2,-1),(0,1.1,0.3)),border=mirror", "pyramid_down", "pyramid_up"}) {
    all[text] = parse_operation(text);
  }
  return all;
}

bool in_disc(int x, int y) {
  return std::hypot(x - 40, y - 30) < 22;
}

TEST_P(Alpha, AShrunkLogoHasNoDarkRim) {
  const HostImage logo = reference::paint(
      {400, 400, 4}, [](int x, int y, int) { return std::hypot(x - 200, y - 200) <= 150 ? 255 : 0; });
  const auto darkest = [](const Image& image) {
    const HostImage shown = download(over_white(resize(image, {.width = 50})));
    std::uint8_t least = 255;
    for (int y = 0; y < 50; ++y) least = std::min(least, *std::min_element(shown.row(y), shown.row(y) + 150));
    return least;
  };
  EXPECT_GE(darkest(declare_alpha(on_device(logo))), 254);
  EXPECT_EQ(darkest(on_device(logo)), 191);
  EXPECT_EQ(darkest(plain_channels(declare_alpha(on_device(logo)))), 191);
}

TEST_P(Alpha, TheColourOfClearPixelsDoesNotShow) {
  const HostImage hidden = reference::noise({81, 61, 2}, 1);
  const Image disc = declare_alpha(as_view(reference::paint(hidden.shape(), [&](int x, int y, int c) {
    if (c == 1) return in_disc(x, y) ? 255 : 0;
    return in_disc(x, y) ? 100 : int{hidden.row(y)[2 * x]};
  })));
  for (const auto& [name, mix] : mixing_operations()) {
    const HostImage result = download(mix(disc));
    const HostImage plain = download(mix(plain_channels(disc)));
    EXPECT_TRUE(result.metadata.alpha) << name;
    for (int y = 0; y < result.shape().height; ++y) {
      for (int x = 0; x < result.shape().width; ++x) {
        const int alpha = result.row(y)[2 * x + 1];
        ASSERT_LT(std::abs(result.row(y)[2 * x] - 100) * alpha, 255) << name << " at " << x << "," << y;
        // Only ringing sets the two apart.
        ASSERT_NEAR(alpha, plain.row(y)[2 * x + 1], name.starts_with("resize") ? 4 : 0) << name;
      }
    }
  }
}

TEST_P(Alpha, AnOpaquePictureGivesThePlainBytes) {
  const HostImage noise = reference::noise({81, 61, 2}, 1);
  const Image opaque = as_view(reference::paint(
      noise.shape(), [&](int x, int y, int c) { return c == 1 ? 255 : noise.row(y)[2 * x]; }));
  auto operations = mixing_operations();
  operations["rotate:degrees=20,background=0"] = parse_operation("rotate:degrees=20");
  for (const auto& [name, mix] : operations)
    EXPECT_TRUE(same(mix(declare_alpha(opaque)), download(mix(opaque)))) << name;
}

TEST_P(Alpha, ABlurIsTheMeanWeighedByAlpha) {
  const std::vector<double> taps(3, 1);
  for (const auto& [type, tolerance] :
       {std::pair{Sample::u8, 1.0}, {Sample::u16, 1.0}, {Sample::f32, 1e-6}}) {
    const HostImage pixels = reference::noise({37, 9, 4, type}, 1);
    const auto times_alpha = [&](int x, int y, int c) {
      return reference::sample(pixels.view(), x, y, 3) *
             (c == 3 ? 1 : reference::sample(pixels.view(), x, y, c));
    };
    const HostImage sums =
        reference::weighted_mean(reference::paint({37, 9, 4, Sample::f64}, times_alpha), taps, taps);
    const auto expected = [&, sample = type](int x, int y, int c) {
      const double alpha = reference::sample(sums.view(), x, y, 3);
      return reference::saturate(c == 3 ? alpha : reference::sample(sums.view(), x, y, c) / alpha, sample);
    };
    EXPECT_TRUE(same(box_blur(declare_alpha(as_view(pixels))), reference::paint(pixels.shape(), expected),
                     tolerance));
  }
}

TEST_P(Alpha, SixteenBitsAreScaledWithoutARimToo) {
  const Image disc =
      declare_alpha(on_device(reference::paint({81, 61, 2, Sample::u16}, [](int x, int y, int c) {
        return in_disc(x, y) ? (c == 0 ? 30000 : 65535) : 0;
      })));
  const HostImage result = download(resize(disc, {.width = 23}));
  for (int y = 0; y < result.shape().height; ++y) {
    const auto* row = result.row<std::uint16_t>(y);
    for (int x = 0; x < 23; ++x)
      ASSERT_LE(std::abs(row[2 * x] - 30000.0) * row[2 * x + 1], 65535) << x << "," << y;
  }
}

TEST_P(Alpha, RotationBringsInItsBackgroundAtItsOwnOpacity) {
  const Image clear =
      declare_alpha(on_device(reference::paint({21, 21, 2}, [](int, int, int) { return 0; })));
  const HostImage result = download(rotate(clear, {.degrees = 45, .background = 0.4}));
  EXPECT_THAT(std::vector(result.row(0), result.row(0) + 2), testing::ElementsAre(102, 102));
}

TEST_P(Alpha, TheDeclarationFollowsTheAlphaChannel) {
  const Image plain = on_device(reference::noise({4, 4, 4}, 1));
  const Image rgba = declare_alpha(plain);
  const Image rgb = over_white(rgba);
  const Image one = grey(rgba);
  const Image two = reorder(rgba, {1, 3});
  for (const Image& image : {rgba, two, with_alpha(rgb), reorder(rgba, {2, 1, 0, 3}), merge({one, one, two}),
                             crop(rgba, {1, 1}), turn(rgba), convert(rgba, {.to = Sample::f32})}) {
    EXPECT_TRUE(image.metadata().alpha) << explain(image);
  }
  for (const Image& image : {plain, rgb, one, declare_alpha(rgb), with_alpha(plain),
                             reorder(rgba, {3, 0, 1, 2}), reorder(rgba, {0, 1}), merge({two, one, one}),
                             merge(split(rgba)), unpack_rgb(pack_rgb(rgba), {4}), histogram(rgba)}) {
    EXPECT_FALSE(image.metadata().alpha) << explain(image);
  }
}

}  // namespace
}  // namespace pixkiln::test
