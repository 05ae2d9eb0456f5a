#include "ops/own_code/parameters.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using reference::paint;
using reference::sample;
using testing::AllOf;
using testing::HasSubstr;

IN_BOTH_SCHEDULES(OwnCode);

constexpr const char* shift_source = R"(
kernel void shift(PK_IMAGE(short, out), PK_IMAGE(const uchar, in), int by, float gain) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < out_width && y < out_height) PK_ROW(out, y)[x] = gain * PK_ROW(in, y)[(x + by) % in_width];
})";

TEST_P(OwnCode, AnExpressionHasScalarMeaningAndFuses) {
  const HostImage colour = reference::noise({45, 7, 3}, 1);
  const HostImage mask = reference::noise({45, 7, 1, Sample::i16}, 2);
  const Image own = expression("(b > 0) * (a + a) - lift // a comment", {~as_view(colour), as_view(mask)},
                               {.to = Sample::i16, .scalars = {{"lift", 0.75}}});
  EXPECT_EQ(explain(abs(own)), "pointwise: bitwise_not, expression, abs -> 45x7 i16 with 3 channels\n");
  EXPECT_TRUE(same(own, paint(own.shape(), [&](int x, int y, int c) {
                     return sample(mask.view(), x, y) > 0 ? 2 * (255 - sample(colour.view(), x, y, c)) - 1
                                                          : -1;
                   })));
}

TEST_P(OwnCode, TwoExpressionsShareAProgramAndSaturate) {
  const Image bytes = on_device(row_of(Sample::u8, {1, 100, 200}));
  EXPECT_TRUE(
      same(expression("a % 7 ? a : 0", {expression("a * 2", {bytes})}), row_of(Sample::u8, {2, 200, 255})));
}

TEST_P(OwnCode, AnExpressionMustBeOne) {
  const Image bytes = on_device(row_of(Sample::u8, {1}));
  EXPECT_REFUSED(expression("a); } void more() { (0", {bytes}), "';' cannot be part");
  EXPECT_REFUSED(expression(" ", {bytes}), "empty");
  EXPECT_REFUSED(expression("a", {bytes}, {.scalars = {{"x, int y", 1}}}), "cannot name a scalar");
  EXPECT_REFUSED(expression("a", {bytes}, {.scalars = {{"a", 1}}}), "cannot name a scalar");
  EXPECT_THAT(refusal<DeviceError>([&] { expression("a +\n  misspelt", {bytes}).evaluate(); }),
              AllOf(HasSubstr("expression:2:"), HasSubstr("misspelt")));
}

TEST_P(OwnCode, AKernelIsLaunchedByNameOnViews) {
  Kernels kernels(context());
  kernels.add("shift", shift_source);
  const HostImage pixels = reference::noise({45, 11}, 1);
  const Shape result{45, 11, 1, Sample::i16};
  const auto programs_after = [&](int by) {
    EXPECT_TRUE(
        same(kernels.launch("shift", result, {as_view(pixels), by, -2.0F}),
             paint(result, [&](int x, int y, int) { return -2 * sample(pixels.view(), (x + by) % 45, y); })));
    return context().statistics().programs_compiled + context().statistics().programs_loaded;
  };
  const std::uint64_t programs = programs_after(3);
  EXPECT_EQ(programs_after(20), programs);
  EXPECT_TRUE(same(
      kernels.launch("shift", result, {on_device(pixels), 0, 1.0F},
                     {.items = {{4, 2}}, .group = {{4, 2}}, .zeroed = true}),
      paint(result, [&](int x, int y, int) { return x < 4 && y < 2 ? sample(pixels.view(), x, y) : 0; })));
}

TEST_P(OwnCode, AKernelsMistakesAreNamed) {
  Kernels kernels(context());
  kernels.add("shift", shift_source);
  kernels.add("broken", "// one\r\n// two\r\nkernel void broken(PK_IMAGE(short, out)) { misspelt; }");
  kernels.add("absent", shift_source);
  const Image image = on_device(reference::noise({4, 4}, 1));
  const auto failure = [&](const std::string& name, const std::vector<KernelArgument>& arguments) {
    return refusal<Error>([&] { std::ignore = kernels.launch(name, {4, 4, 1, Sample::i16}, arguments); });
  };
  EXPECT_THAT(failure("broken", {}), AllOf(HasSubstr("broken:3:"), HasSubstr("misspelt")));
  EXPECT_THAT(failure("unknown", {}), HasSubstr("no kernel 'unknown'"));
  EXPECT_THAT(failure("absent", {}), HasSubstr("no kernel of that name"));
  EXPECT_THAT(failure("shift", {image, 1}), HasSubstr("takes 3 arguments after its result"));
  EXPECT_THAT(failure("shift", {image, 1.5, 1.0}), HasSubstr("'by' has the type int, which cannot hold 1.5"));
  EXPECT_THAT(failure("shift", {1, 1, 1.0}), HasSubstr("'in' is an image"));
  EXPECT_THAT(failure("shift", {convert(image, {.to = Sample::u16}), 1, 1.0}),
              HasSubstr("'in' has pixels of uchar"));
  EXPECT_REFUSED(std::ignore = kernels.launch("shift", image.shape(), {image, 1, 1.0}),
                 "'out' has pixels of short");
}

TEST_P(OwnCode, NumbersAreConvertedToTheirParametersTypes) {
  Kernels kernels(context());
  kernels.add("store", R"(
    typedef float real;
    #define SMALL unsigned short int
    // void store(int other)
    kernel void store(PK_IMAGE(real, out), const real a /* , int b */, SMALL b, long c, uint d) {
      global real* row = PK_ROW(out, 0);
      row[0] = a, row[1] = b, row[2] = c, row[3] = d >> 24;
    })");
  EXPECT_TRUE(same(kernels.launch("store", {4, 1, 1, Sample::f32}, {2, 60000.0, -3.0F, -1},
                                  {.items = {{1, 1}}, .group = {{1, 1}}}),
                   row_of(Sample::f32, {2, 60000, -3, 255})));
}

TEST(OwnCodeParameters, WhatNeedsThePreprocessorIsLeftAlone) {
  for (const char* source : {"kernel void k(ALL_OF_THEM)", "kernel void k(global int* data, long offset)",
                             "kernel void k(int a,\n#if B\nint b\n#endif\n)", "void k(int a", "/*"})
    EXPECT_TRUE(own_code::parameters_of("k", source).empty()) << source;
  const char* either = "#if A\n#define T int\n#else\n#define T float\n#endif\nkernel void k(T a, int2 b) {}";
  EXPECT_EQ(own_code::parameters_of("k", either).at(0).type, nullptr);
  EXPECT_EQ(own_code::parameters_of("k", either).at(1).type, nullptr);
}

}  // namespace
}  // namespace pixkiln::test
