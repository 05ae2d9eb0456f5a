#include <cmath>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Convert);

// Halves, their neighbours, and the ends of every type.
std::vector<double> awkward_values(Sample type) {
  std::vector<double> values{NAN};
  for (const double magnitude : {0.0,          0.49999999999999994,
                                 0.49999997,   0.5,
                                 1.0,          1.5,
                                 2.5,          3.0,
                                 127.0,        127.5,
                                 128.0,        128.5,
                                 254.5,        255.5,
                                 256.0,        32767.5,
                                 32768.5,      65534.5,
                                 65535.5,      16777217.0,
                                 2147483520.0, 2147483647.5,
                                 3e9,          1e300,
                                 HUGE_VAL}) {
    values.insert(values.end(), {magnitude, -magnitude});
  }
  for (double& value : values) value = reference::saturate(value, type);
  return values;
}

double converted(double value, Sample from, const ConvertOptions& options) {
  const auto wide = [](Sample type) { return type == Sample::i32 || type == Sample::f64; };
  if (options.scale != 1) {
    value = wide(from) || wide(options.to) ? value * options.scale + options.offset
                                           : static_cast<float>(value) * static_cast<float>(options.scale) +
                                                 static_cast<float>(options.offset);
  }
  const bool away = options.rounding == Rounding::away && options.to < Sample::f32;
  return reference::saturate(away ? std::round(value) : value, options.to);
}

void expect_all_targets(Sample from, const Context& context) {
  const std::vector<double> values = awkward_values(from);
  const Image image = upload(row_of(from, values), context);
  for (const Sample to : number_types) {
    // As four channels, so that one program serves them all.
    const std::vector<ConvertOptions> ways{
        {to}, {to, 1, 0, Rounding::away}, {to, 0.5, -1}, {to, 0.5, -1, Rounding::away}};
    std::vector<Image> channels;
    channels.reserve(ways.size());
    for (const ConvertOptions& way : ways) channels.push_back(convert(image, way));
    EXPECT_TRUE(same(merge(channels), reference::paint({image.width(), 1, 4, to},
                                                       [&](int x, int, int c) {
                                                         return converted(values[x], from, ways[c]);
                                                       })))
        << "from " << name(from);
  }
}

TEST_P(Convert, NarrowIntegersBecomeEveryType) {
  for (const Sample from : {Sample::u8, Sample::i8, Sample::u16, Sample::i16})
    expect_all_targets(from, context());
}

TEST_P(Convert, WideTypesBecomeEveryType) {
  for (const Sample from : {Sample::i32, Sample::f32, Sample::f64}) expect_all_targets(from, context());
}

TEST_P(Convert, InfinitiesSaturateAndNanIsZero) {
  const Image floats = on_device(row_of(Sample::f32, {INFINITY, -INFINITY, NAN, 3e9, 255.5, 0.5, 1.5}));
  EXPECT_TRUE(same(convert(floats, {}), row_of(Sample::u8, {255, 0, 0, 255, 255, 0, 2})));
  EXPECT_TRUE(same(convert(floats, {.to = Sample::i32}),
                   row_of(Sample::i32, {INT32_MAX, INT32_MIN, 0, INT32_MAX, 256, 0, 2})));
}

TEST_P(Convert, HalvesGoWhereTheyAreTold) {
  const Image halves = on_device(row_of(Sample::f64, {0.5, 2.5, -0.5, -2.5, 0.49999999999999994}));
  EXPECT_TRUE(same(convert(halves, {.to = Sample::i16}), row_of(Sample::i16, {0, 2, 0, -2, 0})));
  EXPECT_TRUE(same(convert(halves, {.to = Sample::i16, .rounding = Rounding::away}),
                   row_of(Sample::i16, {1, 3, -1, -3, 0})));
}

TEST(WithoutDoubles, F32WorksAndF64IsNamed) {
  const Context context = open_driver(Schedule::automatic, {.hide_doubles = true});
  const Image floats = upload(row_of(Sample::f32, {0, 0}), context);
  EXPECT_EQ(sum(exp(floats)), std::vector<double>{2});
  EXPECT_THAT(explain(log(exp(floats)), {.source = true}), testing::Not(testing::HasSubstr("WORK double")));
  EXPECT_THAT(refusal<DeviceError>([&] { convert(floats, {.to = Sample::f64}); }),
              testing::HasSubstr("needs f64"));
  EXPECT_THAT(refusal<DeviceError>([&] { exp(upload(row_of(Sample::f64, {0}), context)); }),
              testing::HasSubstr("needs f64"));
}

}  // namespace
}  // namespace pixkiln::test
