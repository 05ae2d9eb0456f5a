#include "io/codecs.hpp"
#include "io/image_file.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

void write_exr(const HostImage& pixels, const std::filesystem::path& path) {
  OutputFile file(path);
  io::start_exr(pixels.shape(), pixels.metadata, {}, file)->add(pixels.view());
  file.commit();
}

// Each piece must go on from the last row of the one before.
TEST(Png, MayBeWrittenInPieces) {
  const TemporaryFolder folder;
  for (const Shape& shape : {Shape{700, 500, 3}, {31, 9, 4, Sample::u16}, {45, 9, 1, Sample::bit}}) {
    const HostImage pixels =
        shape.type == Sample::u8 ? reference::photo(shape, 1) : reference::noise(shape, 1);
    OutputFile file(folder / "a.png");
    const auto encoder = io::start_png(shape, {}, {}, file);
    encoder->add(reference::part_of(pixels.view(), {0, 0, shape.width, 4}));
    encoder->add(reference::part_of(pixels.view(), {0, 4, shape.width, shape.height - 4}));
    file.commit();
    EXPECT_TRUE(same(ImageReader(folder / "a.png").decode().view(), pixels.view())) << to_string(shape);
  }
}

TEST(Exr, KeepsPixelsPositionAndResolution) {
  const TemporaryFolder folder;
  for (int channels = 1; channels <= 4; ++channels) {
    HostImage pixels = reference::noise({37, 300, channels, Sample::f32}, channels);
    pixels.metadata = {Resolution{300, 150}, Point{-40, 7}};
    write_exr(pixels, folder / "a.exr");
    const HostImage back = ImageReader(folder / "a.exr").decode();
    // Colours are stored times their alpha.
    EXPECT_TRUE(same(back.view(), pixels.view(), channels % 2 == 0 ? 2e-7 : 0));
    EXPECT_EQ(back.metadata.position, pixels.metadata.position);
    EXPECT_EQ(back.metadata.resolution, pixels.metadata.resolution);
    EXPECT_TRUE(same(io::ImageFile(folder / "a.exr").decode_rows(0, 256, 44).view(),
                     reference::part_of(back.view(), {0, 256, 37, 44})));
  }
}

TEST(Exr, ThatIsCutShortIsRefusedByName) {
  const TemporaryFolder folder;
  write_exr(reference::noise({64, 64, 3, Sample::f32}, 1), folder / "cut.exr");
  for (const int size : {20000, 100}) {
    std::filesystem::resize_file(folder / "cut.exr", size);
    EXPECT_THAT(refusal<FileError>([&] { std::ignore = ImageReader(folder / "cut.exr").decode(); }),
                testing::HasSubstr("cut.exr: the EXR is damaged"));
  }
}

TEST(TiffRows, ThatMightPassFourGibibytesMakeABigTiff) {
  const TemporaryFolder folder;
  for (const auto& [side, version] : {std::pair{20000, 42}, {33000, 43}}) {
    OutputFile file(folder / "a.tif");
    io::start_tiff({side, side, 4}, {}, {Compression::lzw}, file);
    file.commit();
    EXPECT_EQ(MappedFile(folder / "a.tif").bytes()[2], version);
  }
}

}  // namespace
}  // namespace pixkiln::test
