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
  kernels.add("broken", "// one\r\n// two\r\nkernel void broken(PK_IMAGE(uchar, out)) { misspelt; }");
  kernels.add("absent", shift_source);
  const Image image = on_device(reference::noise({4, 4}, 1));
  const auto failure = [&](const std::string& name, const std::vector<KernelArgument>& arguments) {
    return refusal<Error>([&] { std::ignore = kernels.launch(name, {4, 4, 1, Sample::i16}, arguments); });
  };
  EXPECT_THAT(failure("broken", {}), AllOf(HasSubstr("broken:3:"), HasSubstr("misspelt")));
  EXPECT_THAT(failure("unknown", {}), HasSubstr("no kernel 'unknown'"));
  EXPECT_THAT(failure("absent", {}), HasSubstr("no kernel of that name"));
  EXPECT_THAT(failure("shift", {image, 1}), HasSubstr("takes 12 values"));
  EXPECT_THAT(failure("shift", {image, 1, 1.0}), HasSubstr("do not match"));
}

}  // namespace
}  // namespace pixkiln::test
