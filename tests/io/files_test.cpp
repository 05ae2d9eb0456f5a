#include <fstream>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  [[nodiscard]] HostImage decode_text(const std::string& content) const {
    std::ofstream(folder / "in.pnm", std::ios::binary) << content;
    return ImageReader(folder / "in.pnm").decode();
  }

  TemporaryFolder folder;
};

TEST_F(Files, LosslessFormatsGiveTheirPixelsBack) {
  const std::multimap<std::string, Shape> cases{
      {"a.tif", {45, 9, 1, Sample::bit}}, {"a.tif", {700, 400, 3}},
      {"a.TIFF", {9, 5, 2, Sample::u16}}, {"a.tif", {9, 5, 1, Sample::i8}},
      {"a.tif", {9, 5, 3, Sample::i16}},  {"a.tif", {9, 5, 1, Sample::i32}},
      {"a.tif", {9, 5, 4, Sample::f32}},  {"a.tif", {9, 5, 2, Sample::f64}},
      {"a.png", {45, 9, 1, Sample::bit}}, {"a.png", {9, 5, 4}},
      {"a.PNG", {9, 5, 2, Sample::u16}},  {"a.pbm", {45, 9, 1, Sample::bit}},
      {"a.pgm", {9, 5, 1, Sample::u16}},  {"a.ppm", {9, 5, 3}}};
  for (const auto& [file, shape] : cases) {
    const HostImage pixels = reference::noise(shape, 1);
    write(upload(pixels.view()), folder / file);
    const Image back = read(folder / file);
    EXPECT_TRUE(same(back, pixels)) << file;
    EXPECT_EQ(back.metadata().alpha, shape.channels % 2 == 0) << file;
  }
}

TEST_F(Files, ContentInMemoryIsAsAFile) {
  const HostImage pixels = reference::noise({1, 3000, 3}, 1);
  for (const char* format : {"png", ".TIF", "ppm"}) {
    const std::vector<std::uint8_t> content = encode(upload(pixels.view()), format);
    EXPECT_TRUE(same(decode(content), pixels)) << format;
    const auto cut = [&] {
      std::ignore = ImageReader({content.begin(), content.end() - 9}, "upload").decode();
    };
    EXPECT_THAT(refusal<FileError>(cut), testing::StartsWith("upload: "));
  }
}

TEST_F(Files, EveryTiffCompressionIsLossless) {
  const HostImage pixels = reference::photo({600, 500, 4}, 1);
  for (const char* compression : {"none", "LZW", "deflate", "PackBits"}) {
    write(upload(pixels.view()), folder / "a.tif", {.compression = parse_compression(compression)});
    EXPECT_TRUE(same(read(folder / "a.tif"), pixels)) << compression;
  }
}

TEST_F(Files, MetadataSurvives) {
  auto profile = std::make_shared<std::vector<std::uint8_t>>(200, 1);
  std::ranges::copy("GRAY"s, profile->begin() + 16);
  const HostImage pixels = reference::photo({64, 48}, 1);
  for (const std::string file : {"a.tif", "a.png", "a.jpg"}) {
    write(upload(pixels.view()).with_metadata({Resolution{300, 150}, Point{181, 7}, profile}), folder / file,
          {.quality = 100});
    const Image image = read(folder / file);
    EXPECT_TRUE(same(image, pixels, 2));
    EXPECT_EQ(image.metadata().resolution, (Resolution{300, 150})) << file;
    EXPECT_THAT(image.metadata().icc_profile, testing::Pointee(*profile)) << file;
    EXPECT_EQ(image.metadata().position, file == "a.jpg" ? std::nullopt : std::optional(Point{181, 7}))
        << file;
  }
}

TEST_F(Files, PnmMayBeTypedInManyWays) {
  const HostImage clean = decode_text("P5\n3 1\n255\n\x00\x33\xff"s);
  for (const std::string& text :
       {"P5\r\n3 1\r\n255\r\n\x00\x33\xff"s, "P5 # a\n\n#b\n3\t1 255 \x00\x33\xff\n"s,
        "P5 3 1 5 \x00\x01\x05"s, "P2\r\n3 1\r\n\r\n255\r\n0 051\r\n255"s}) {
    EXPECT_TRUE(same(decode_text(text).view(), clean.view())) << text;
  }
  EXPECT_TRUE(same(decode_text("P1 3 1 10\n1").view(), decode_text("P4 3 1 \xbf").view()));
}

TEST_F(Files, AFileCutShortIsNeverHalfAPicture) {
  for (const std::string file : {"a.tif", "a.png", "a.jpg", "a.pgm"}) {
    write(upload(reference::photo({200, 200}, 1)), folder / file);
    for (int halving = 0; halving < 10; ++halving) {
      std::filesystem::resize_file(folder / file, std::filesystem::file_size(folder / file) / 2);
      EXPECT_THAT(refusal<FileError>([&] { read(folder / file); }), HasSubstr(file));
    }
  }
}

TEST_F(Files, BadInputNamesTheFileAndTheCause) {
  const std::map<std::string, std::string> causes{{"", "empty"},
                                                  {"hello", "not a TIFF"},
                                                  {"%PDF-1.7", "PDF"},
                                                  {"P5 1000000 1000000 255 x", "limit"},
                                                  {"P5 40000 40000 255 x", "cut short"},
                                                  {"P2 1 1 9 10", "up to 9"}};
  for (const auto& cause : causes) {
    EXPECT_THAT(refusal<FileError>([&] { std::ignore = decode_text(cause.first); }),
                AllOf(HasSubstr("in.pnm"), HasSubstr(cause.second)));
  }
}

TEST_F(Files, AProtectedFileIsNotReplaced) {
  std::ofstream(folder / "a.png") << "kept";
  std::filesystem::permissions(folder / "a.png", std::filesystem::perms::owner_read);
  EXPECT_THAT(refusal<FileError>([&] {
                write(upload(reference::noise({4, 4}, 1)), folder / "a.png");
              }),
              HasSubstr("write-protected"));
  EXPECT_EQ(std::filesystem::file_size(folder / "a.png"), 4U);
}

TEST_F(Files, APdfsPageFollowsOnlyAResolutionThatASheetCouldHave) {
  const Image page = upload(reference::noise({300, 300}, 1));
  for (const auto& [dpi, box] :
       {std::pair{1.0, "0 0 72.0"}, {1e5, "0 0 72.0"}, {150, "0 0 144.0"}, {30, "0 0 720.0"}}) {
    write(page.with_metadata({Resolution{dpi, dpi}}), folder / "a.pdf");
    std::ifstream file(folder / "a.pdf");
    EXPECT_THAT(std::string(std::istreambuf_iterator(file), {}), HasSubstr("/MediaBox ["s + box)) << dpi;
  }
}

TEST_F(Files, ARefusedWriteLeavesNothing) {
  const Image floats = upload(reference::noise({4, 4, 1, Sample::f32}, 1));
  EXPECT_REFUSED(write(floats, folder / "a.png"), "write a .tif");
  EXPECT_REFUSED(write(floats, folder / "a.pbm"), "otsu");
  EXPECT_REFUSED(write(floats, folder / "a.gif"), "ends in .tif");
  EXPECT_THROW(write(upload(reference::noise({70000, 1}, 1)), folder / "a.jpg"), FileError);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

}  // namespace
}  // namespace pixkiln::test
