#include "io/orientation.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

// Orientation 6, and 600/2 by 150 dots for each `unit`.
std::vector<std::uint8_t> exif_block(bool big_endian, std::uint32_t unit) {
  std::vector<std::uint8_t> bytes(2, big_endian ? 'M' : 'I');
  const auto put = [&](std::uint32_t value, int size) {
    for (int i = 0; i < size; ++i) bytes.push_back(value >> 8 * (big_endian ? size - 1 - i : i));
  };
  const auto entry = [&](std::uint32_t tag, std::uint32_t type, std::uint32_t value) {
    const int size = type == 3 ? 2 : 4;
    put(tag, 2);
    put(type, 2);
    put(1, 4);
    put(value, size);
    put(0, 4 - size);
  };
  constexpr std::uint32_t after_directory = 62;
  put(42, 2);
  put(8, 4);
  put(4, 2);
  entry(274, 3, 6);
  entry(282, 5, after_directory);
  entry(283, 4, 150);
  entry(296, 3, unit);
  put(0, 4);
  put(600, 4);
  put(2, 4);
  return bytes;
}

TEST(Exif, GivesOrientationAndResolutionInBothByteOrders) {
  for (const bool big_endian : {false, true}) {
    for (const auto& [unit, scale] : {std::pair{2, 1.0}, std::pair{3, 2.54}}) {
      Metadata metadata;
      EXPECT_EQ(io::read_exif(exif_block(big_endian, unit), metadata), 6);
      EXPECT_DOUBLE_EQ(metadata.resolution.value().x, 300 * scale);
      EXPECT_DOUBLE_EQ(metadata.resolution.value().y, 150 * scale);
    }
  }
}

TEST(Exif, LeavesAKnownResolutionAndMakesNoneUp) {
  Metadata known;
  known.resolution = Resolution{72, 72};
  io::read_exif(exif_block(false, 2), known);
  EXPECT_EQ(known.resolution->x, 72);
  Metadata without_unit;
  io::read_exif(exif_block(false, 1), without_unit);
  EXPECT_FALSE(without_unit.resolution);
}

TEST(Exif, ABlockThatIsCutShortGivesItsWholeEntries) {
  constexpr std::size_t end_of_first_entry = 22;
  const std::vector<std::uint8_t> whole = exif_block(true, 2);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    Metadata metadata;
    EXPECT_EQ(io::read_exif(Bytes(whole).first(size), metadata), size < end_of_first_entry ? 1 : 6) << size;
    EXPECT_FALSE(metadata.resolution) << size;
  }
}

}  // namespace
}  // namespace pixkiln::test
