#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

// Without tables of strings that are ever full, with many, and cut into parts with a rest.
TEST(LzwEncoder, WritesWhatIsReadBack) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const TemporaryFolder folder;
  for (int round = 0; round < 30; ++round) {
    const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
    const Shape shape{up_to(round < 10 ? 40 : 3000), up_to(round < 5 ? 1 : 12), up_to(4),
                      std::array{Sample::u8, Sample::u16, Sample::f32}[round % 3]};
    const HostImage pixels = round % 4 == 0
                                 ? reference::paint(shape, [](int x, int, int) { return x / 16 % 2; })
                                 : reference::noise(shape, round);
    write(upload(pixels.view(), context_for(Schedule::cpu)), folder / "a.tif",
          {.compression = Compression::lzw});
    ASSERT_TRUE(same(ImageReader(folder / "a.tif").decode().view(), pixels.view())) << to_string(shape);
  }
}

}  // namespace
}  // namespace pixkiln::test
