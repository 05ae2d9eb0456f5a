// Our own files, cut and spoiled at many places.
#include <fstream>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

class Damage : public testing::Test {
 protected:
  void make(const std::string& name, const HostImage& pixels, const WriteOptions& options = {}) {
    path_ = folder_ / name;
    write(upload(pixels.view()).with_metadata({Resolution{300, 300}}), path_, options);
    std::ifstream file(path_, std::ios::binary);
    sound.assign(std::istreambuf_iterator(file), {});
  }

  /// Nothing if it is refused, which must be by name.
  std::optional<HostImage> decoded(const std::string& content) const try {
    std::filesystem::remove(path_);
    std::ofstream(path_, std::ios::binary) << content;
    return ImageReader(path_).decode();
  } catch (const FileError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith(path_.string()));
    return std::nullopt;
  }

  [[nodiscard]] std::string zeroed(std::size_t at, std::size_t count) const {
    return std::string(sound).replace(at, count, count, '\0');
  }

  std::string sound;

 private:
  TemporaryFolder folder_;
  std::filesystem::path path_;
};

TEST_F(Damage, NoCutOfAnyFormatIsTaken) {
  const auto cut_everywhere = [&](const std::string& name, const Shape& shape, Compression compression) {
    make(name, reference::noise(shape, 1), {.compression = compression});
    ASSERT_TRUE(decoded(sound)) << name;
    // Each byte of the head and tail, where the structure is.
    // A JPEG is whole without its last two bytes.
    const std::size_t needed = sound.size() - (name == "a.jpg" ? 2 : 0);
    for (std::size_t size = 0; size < needed; size += size < 200 || size + 300 > sound.size() ? 1 : 37)
      EXPECT_FALSE(decoded(sound.substr(0, size))) << name << " at " << size << " of " << sound.size();
  };
  for (const char* name : {"a.png", "a.jpg", "a.ppm"}) cut_everywhere(name, {40, 30, 3}, {});
  for (const char* name : {"a.tif", "a.png", "a.pbm"}) cut_everywhere(name, {90, 30, 1, Sample::bit}, {});
  for (const Compression each :
       {Compression::none, Compression::lzw, Compression::deflate, Compression::packbits})
    cut_everywhere("a.tif", {40, 30, 3}, each);
  cut_everywhere("a.exr", {20, 40, 3, Sample::f32}, {});
}

TEST_F(Damage, NoChangedByteOfAPngIsTaken) {
  make("a.png", reference::photo({24, 20, 3}, 1));
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string spoiled = sound;
    spoiled[at] ^= 0x10;
    EXPECT_FALSE(decoded(spoiled)) << at;
  }
}

TEST_F(Damage, NoChangedByteOfADeflatedStripGivesOtherPixels) {
  const HostImage pixels = reference::photo({60, 40}, 1);
  make("a.tif", pixels, {.compression = Compression::deflate});
  for (std::size_t at = 8; at < sound.size() - 300; ++at) {
    std::string spoiled = sound;
    spoiled[at] ^= 0x10;
    if (const auto taken = decoded(spoiled)) {
      EXPECT_TRUE(same(taken->view(), pixels.view())) << at;
    }
  }
}

TEST_F(Damage, ALostSectorIsNoticedWithoutAChecksum) {
  const auto lose_sectors = [&](const std::string& name, const HostImage& pixels) {
    make(name, pixels);
    ASSERT_GT(sound.size(), 4000U);
    for (std::size_t at = 1024; at + 2048 < sound.size(); at += 512)
      EXPECT_FALSE(decoded(zeroed(at, 512))) << name << " at " << at << " of " << sound.size();
  };
  lose_sectors("a.jpg", reference::photo({300, 200, 3}, 1));
  lose_sectors("lzw.tif", reference::photo({200, 150}, 1));
  lose_sectors("fax.tif", reference::noise({300, 200, 1, Sample::bit}, 1));
}

TEST_F(Damage, FaxDataThatEndsNeatlyButEarlyIsRefused) {
  make("a.tif", reference::noise({64, 77, 1, Sample::bit}, 1));
  // The tags of the height and of the rows in a strip.
  for (const std::string_view tag : {"\x01\x01", "\x16\x01"}) {
    const std::size_t at = sound.rfind(std::string(tag) + std::string("\3\0\1\0\0\0M\0", 8));
    ASSERT_NE(at, std::string::npos);
    sound[at + 8] = 99;
  }
  EXPECT_FALSE(decoded(sound));
}

TEST_F(Damage, AJpegMayHavePaddingAndATail) {
  make("a.jpg", reference::photo({64, 48, 3}, 1));
  const HostImage pixels = decoded(sound).value();
  const std::size_t end = sound.size() - 2;
  for (const std::string& quirky :
       {sound + "a trailer", sound.substr(0, end), sound.substr(0, end + 1),
        std::string(sound).insert(end, 500, '\0'), std::string(sound).insert(end, "abc"),
        std::string(sound).insert(sound.find("\xff\xdb"), "between two markers")}) {
    EXPECT_TRUE(same(decoded(quirky).value().view(), pixels.view()));
  }
}

}  // namespace
}  // namespace pixkiln::test
