// What OpenCV has no answer for, or only a rough one. tests/peers compares the rest.
#include "pixkiln/colour.hpp"

#include <cmath>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(ColourOps);

double light_of(double coded) {
  return coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4);
}

TEST_P(ColourOps, LinearLightAndLabFollowTheirFormulas) {
  for (const auto& [type, white] :
       {std::pair(Sample::u16, 65535.0), {Sample::u8, 255.0}, {Sample::f32, 1.0}}) {
    if (GetParam() == Schedule::gpu && type != Sample::u16) continue;
    const HostImage pixels = reference::noise({97, 61, 3, type}, 1);
    const auto light = [&, top = white](int x, int y, int c) {
      return light_of(reference::sample(pixels.view(), x, y, c) / top);
    };
    const auto stored = [&](auto value) {
      return reference::paint(pixels.shape(), [&](int x, int y, int c) {
        return reference::saturate(value(x, y, c), pixels.shape().type);
      });
    };
    const bool floats = type == Sample::f32;
    EXPECT_TRUE(same(colour(on_device(pixels), {ColourSpace::linear}),
                     stored([&, top = white](int x, int y, int c) { return top * light(x, y, c); }),
                     floats ? 1e-6 : 1));
    const HostImage lab = stored([&, top = white](int x, int y, int c) {
      const auto root = [&](double r, double g, double b) {
        const double share = (r * light(x, y, 0) + g * light(x, y, 1) + b * light(x, y, 2)) / (r + g + b);
        return share > 216.0 / 24389 ? std::cbrt(share) : share * 841 / 108 + 4.0 / 29;
      };
      const double middle = root(0.212671, 0.715160, 0.072169);
      const std::array values{116 * middle - 16, 500 * (root(0.412453, 0.357580, 0.180423) - middle),
                              200 * (middle - root(0.019334, 0.119193, 0.950227))};
      if (floats) return values.at(c);
      return c == 0 ? values[0] * top / 100 : (values.at(c) + 128) * top / 255;
    });
    EXPECT_TRUE(same(colour(on_device(pixels), {ColourSpace::lab}), lab, floats ? 1e-3 : 1));
  }
}

TEST(ColourSpaces, LeadBackAndKeepAlpha) {
  const HostImage pixels = reference::noise({97, 61, 4, Sample::f32}, 1);
  const Image image = declare_alpha(upload(pixels.view(), context_for(Schedule::cpu)));
  using enum ColourSpace;
  for (const ColourSpace space : {hsv, lab, ycbcr, linear}) {
    const Image back = colour(colour(image, {space}), {.source = space});
    EXPECT_TRUE(same(back, pixels, 1e-4));
    EXPECT_TRUE(back.metadata().alpha);
  }
  const auto luma = [&](int x, int y, int) {
    const float* rgb = pixels.row<float>(y) + std::ptrdiff_t{4} * x;
    return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
  };
  const Image rec709 = grey_with(image, {GreyWeights::rec709});
  EXPECT_TRUE(same(rec709, reference::paint({97, 61, 1, Sample::f32}, luma), 1e-6));
  EXPECT_TRUE(same(colour(image, {grey709}), download(rec709)));
  EXPECT_EQ(colour(rec709, {rgb}).channels(), 3);
  EXPECT_REFUSED(colour(rec709, {.source = hsv}), "three channels");
}

TEST_P(ColourOps, PercentilesInterpolateTheSortedNumbers) {
  const std::vector<double> percents{0, 0.3, 50, 77.7, 100};
  for (const Sample type : {Sample::u8, Sample::i16, Sample::f32}) {
    HostImage pixels = reference::noise({61, 37, 1, type}, 1);
    std::vector<double> sorted;
    for (int y = 0; y < 37; ++y) {
      for (int x = 0; x < 61; ++x) {
        if (type == Sample::f32)
          reference::set_sample(pixels, x, y, 0, x == y ? NAN : std::pow(pick(-999, 999), 3) / 7);
        if (const double value = reference::sample(pixels.view(), x, y); !std::isnan(value))
          sorted.push_back(value);
      }
    }
    std::ranges::sort(sorted);
    const std::vector<double> found = percentiles(on_device(pixels), percents).at(0);
    for (std::size_t i = 0; i < percents.size(); ++i) {
      const double place = percents[i] / 100 * static_cast<double>(sorted.size() - 1);
      const auto rank = static_cast<std::size_t>(place);
      EXPECT_NEAR(
          found.at(i),
          std::lerp(sorted[rank], sorted[std::min(rank + 1, sorted.size() - 1)], place - std::floor(place)),
          1e-6);
    }
  }
  EXPECT_REFUSED(percentiles(on_device(row_of(Sample::u8, {1})), {101}), "from 0 to 100");
}

TEST(Tone, FollowsTheValuesThatAreThere) {
  const auto row = [](Sample type, const std::vector<double>& values) {
    return upload(row_of(type, values), context_for(Schedule::cpu));
  };
  EXPECT_TRUE(same(stretch(row(Sample::u8, {0, 100, 110, 150, 200}), {25, 75}),
                   row_of(Sample::u8, {0, 0, 51, 255, 255})));
  EXPECT_TRUE(same(stretch(row(Sample::u8, {7, 7})), row_of(Sample::u8, {7, 7})));
  EXPECT_TRUE(
      same(equalise(row(Sample::u16, {5, 900, 6, 7})), row_of(Sample::u16, {0, 65535, 21845, 43690})));
  const Image odd = row(Sample::f32, {-2, NAN, INFINITY, -1.9, 5, 6});
  EXPECT_TRUE(same(histogram_with(odd, {.bins = 4}), row_of(Sample::i32, {2, 0, 0, 2})));
  EXPECT_TRUE(same(otsu_with(odd, {Ink::dark}), row_of(Sample::bit, {1, 0, 0, 1, 0, 0})));
  EXPECT_TRUE(
      same(otsu_with(row(Sample::i16, {-900, -800, 40}), {Ink::bright}), row_of(Sample::bit, {0, 0, 1})));
  EXPECT_TRUE(same(otsu_with(row(Sample::f32, {3, 3}), {Ink::dark}), row_of(Sample::bit, {0, 0})));
  EXPECT_EQ(histogram(row(Sample::u16, {1})).width(), 65536);
  EXPECT_REFUSED(histogram_with(odd, {.low = 2, .high = 2}), "must be below high");

  const Image clear = declare_alpha(merge({row(Sample::u8, {10, 20}), row(Sample::u8, {3, 4})}));
  for (const Image& changed : {equalise(clear), clahe(clear), stretch(clear)})
    EXPECT_TRUE(same(reorder(changed, {1}), row_of(Sample::u8, {3, 4})));
}

}  // namespace
}  // namespace pixkiln::test
