#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

class PixelLimit : public testing::Test {
 protected:
  void SetUp() override { set_limits({.pixels = 10'000}); }
  void TearDown() override { set_limits({}); }

  static Image square(int side, Sample type = Sample::u8) {
    return upload(reference::noise({side, side, 1, type}, 1), context_for(Schedule::cpu));
  }
};

TEST_F(PixelLimit, StopsEachOperationThatEnlarges) {
  for (const char* text : {"rotate:degrees=45,size=expand", "pyramid_up", "resize:width=101"})
    EXPECT_REFUSED(parse_operation(text)(square(100)), "past the limit of 10000 pixels") << text;
  EXPECT_REFUSED(rotate(square(100, Sample::bit), {45, RotatedSize::expand}), "142x142 is past the limit");
}

TEST_F(PixelLimit, AdmitsAResultThatJustFits) {
  EXPECT_EQ(pyramid_up(square(50)).width(), 100);
  EXPECT_EQ(rotate(square(70), {45, RotatedSize::expand}).width(), 99);
  EXPECT_EQ(rotate(square(100), {45}).width(), 100);
}

}  // namespace
}  // namespace pixkiln::test
