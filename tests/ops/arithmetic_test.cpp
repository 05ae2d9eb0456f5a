#include <cmath>
#include <numeric>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;
using reference::sample;
using reference::saturate;

IN_BOTH_SCHEDULES(Arithmetic);

using Exact = std::function<double(double, double)>;

// Four results at a time, as channels, so that one program serves them.
void expect_four(const std::vector<Image>& results, const std::vector<Exact>& exact, const HostImage& a,
                 const HostImage& b, double tolerance = 0) {
  const Image merged = merge(results);
  EXPECT_TRUE(same(merged,
                   paint(merged.shape(),
                         [&](int x, int y, int c) {
                           return saturate(exact[c](sample(a.view(), x, y), sample(b.view(), x, y)),
                                           merged.type());
                         }),
                   tolerance))
      << "from " << name(a.shape().type);
}

// With zeros, equal pairs and small values among the noise.
std::pair<HostImage, HostImage> operands_of(Sample type) {
  HostImage a = reference::noise({67, 9, 1, type}, 1);
  HostImage b = reference::noise({67, 9, 1, type}, 2);
  for (int x = 0; x < 67; ++x) {
    reference::set_sample(a, x, 0, 0, saturate(x - 20, type));
    reference::set_sample(b, x, 0, 0, x % 5);
  }
  reference::set_sample(a, 0, 1, 0, saturate(-3e9, type));
  return {std::move(a), std::move(b)};
}

TEST_P(Arithmetic, OfTwoImagesRoundsAndSaturates) {
  for (const Sample type : number_types) {
    const auto [first, second] = operands_of(type);
    const Image a = as_view(first);
    const Image b = on_device(second);
    const auto quotient = [type](double x, double y) { return y == 0 && type < Sample::f32 ? 0 : x / y; };
    expect_four({a + b, a - b, a * b, a / b}, {std::plus(), std::minus(), std::multiplies(), quotient}, first,
                second);
    expect_four(
        {min(a, b), max(a, b), abs(a), select(a < b, -a, b)},
        {[](double x, double y) { return std::min(x, y); }, [](double x, double y) { return std::max(x, y); },
         [](double x, double) { return std::abs(x); }, [](double x, double y) { return x < y ? -x : y; }},
        first, second);
  }
}

TEST_P(Arithmetic, TakesNumbersOnEitherSide) {
  for (const Sample type : {Sample::u8, Sample::i16, Sample::i32, Sample::f32}) {
    const HostImage pixels = operands_of(type).first;
    const Image a = as_view(pixels);
    expect_four({a * 0.5, 300 - a, clamp(a, 3, 99), sqrt(a)},
                {[](double x, double) { return x * 0.5; }, [](double x, double) { return 300 - x; },
                 [](double x, double) { return std::clamp(x, 3.0, 99.0); },
                 [](double x, double) { return std::sqrt(x); }},
                pixels, pixels);
  }
}

TEST_P(Arithmetic, PowersAreClose) {
  const HostImage base = reference::noise({40, 9, 1, Sample::f32}, 1);
  const HostImage exponent = reference::noise({40, 9, 1, Sample::f32}, 2);
  expect_four(
      {pow(on_device(base), as_view(exponent)), pow(on_device(base), 2.2)},
      {[](double x, double y) { return std::pow(x, y); }, [](double x, double) { return std::pow(x, 2.2); }},
      base, exponent, 2e-6);
}

TEST_P(Arithmetic, ComparisonsAndLogic) {
  const auto mask = [](auto relation) {
    return [=](double x, double y) { return relation(x, y) ? 255.0 : 0.0; };
  };
  for (const Sample type : {Sample::u8, Sample::i8, Sample::i32, Sample::f64}) {
    const auto [first, second] = operands_of(type);
    const Image a = as_view(first);
    const Image b = on_device(second);
    expect_four({a <= b, a >= b, (a == b) | (a > 30.5), a != b},
                {mask(std::less_equal()), mask(std::greater_equal()),
                 mask([](double x, double y) { return x == y || x > 30.5; }), mask(std::not_equal_to())},
                first, second);
  }
  const auto [first, second] = operands_of(Sample::i16);
  const auto bits = [](auto logic) {
    return [=](double x, double y) { return logic(static_cast<int>(x), static_cast<int>(y)); };
  };
  expect_four({on_device(first) & as_view(second), on_device(first) | 0x0f0f,
               on_device(first) ^ on_device(second), ~on_device(first)},
              {bits(std::bit_and()), bits([](int x, int) { return x | 0x0f0f; }), bits(std::bit_xor()),
               bits([](int x, int) { return ~x; })},
              first, second);
  EXPECT_TRUE(same(~on_device(row_of(Sample::bit, {1, 0, 0})) & as_view(row_of(Sample::bit, {1, 1, 0})),
                   row_of(Sample::bit, {0, 1, 0})));
}

TEST_P(Arithmetic, AMaskOfOneChannelSelectsWholePixels) {
  const HostImage colour = reference::noise({45, 5, 3}, 1);
  const HostImage mask = reference::noise({45, 5, 1, Sample::bit}, 2);
  EXPECT_TRUE(same(select(as_view(mask), as_view(colour), 7), paint(colour.shape(), [&](int x, int y, int c) {
                     return sample(mask.view(), x, y) != 0 ? sample(colour.view(), x, y, c) : 7;
                   })));
}

TEST_P(Arithmetic, TablesAreLookedUp) {
  for (const auto& [from, entries] : {std::pair{Shape{45, 5, 3}, Shape{256, 1, 3, Sample::f32}},
                                      {{45, 5, 1}, {256, 1, 3}},
                                      {{45, 5, 2, Sample::u16}, {65536, 1, 1}}}) {
    const HostImage pixels = reference::noise(from, 1);
    const HostImage table = reference::noise(entries, 2);
    const auto found = [&](int x, int y, int c) {
      return sample(table.view(), static_cast<int>(sample(pixels.view(), x, y, c % pixels.shape().channels)),
                    0, c % table.shape().channels);
    };
    EXPECT_TRUE(same(lookup(as_view(pixels), as_view(table)),
                     paint({45, 5, std::max(from.channels, entries.channels), entries.type}, found)));
  }
}

TEST_P(Arithmetic, TotalsCountOnlyTheView) {
  for (const Shape shape : {Shape{1, 1}, Shape{1021, 333}, Shape{67, 9, 3, Sample::i16},
                            Shape{301, 99, 1, Sample::i32}, Shape{35, 9, 4, Sample::f32}}) {
    const HostImage pixels = reference::noise(shape, 1);
    const Image image = as_view(pixels);
    for (int c = 0; c < shape.channels; ++c) {
      std::vector<double> values(static_cast<std::size_t>(shape.width) * shape.height);
      for (int i = 0; i < std::ssize(values); ++i)
        values[i] = sample(pixels.view(), i % shape.width, i / shape.width, c);
      const double total = std::accumulate(values.begin(), values.end(), 0.0);
      EXPECT_NEAR(sum(image)[c], total, 1e-9);
      EXPECT_NEAR(mean(image)[c], total / static_cast<double>(values.size()), 1e-9);
      EXPECT_EQ(min(image)[c], std::ranges::min(values));
      EXPECT_EQ(max(image)[c], std::ranges::max(values));
    }
  }
  EXPECT_EQ(max(on_device(row_of(Sample::f32, {NAN, -2, NAN, -7}))), std::vector<double>{-2});
}

TEST_P(Arithmetic, MismatchesAreRefusedWhenBuiltNamingBoth) {
  const Image bytes = on_device(reference::noise({20, 10}, 1));
  EXPECT_REFUSED(bytes + crop(bytes, {1, 0}), "20x10 u8 with 1 channel and 19x10 u8");
  EXPECT_REFUSED(bytes * convert(bytes, {.to = Sample::f32}), "20x10 u8 with 1 channel and 20x10 f32");
  EXPECT_REFUSED(bytes - merge({bytes, bytes}), "1 channel and 20x10 u8 with 2 channels");
  EXPECT_REFUSED(select(crop(bytes, {1, 0}), bytes, 0), "20x10 u8 with 1 channel and 19x10 u8");
  EXPECT_REFUSED(exp(bytes), "exp takes f32 or f64");
  EXPECT_REFUSED(bytes & 0.5, "not a whole number");
  EXPECT_REFUSED(add(1, 2), "must be an image");
  EXPECT_REFUSED(lookup(bytes, bytes), "256x1");
}

}  // namespace
}  // namespace pixkiln::test
