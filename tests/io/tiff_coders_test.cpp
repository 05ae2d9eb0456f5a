// Our own parts of TIFF, against libtiff.
#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/group4.hpp"
#include "io/rows.hpp"
#include "io/tiff_lzw.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using ByteVector = std::vector<std::uint8_t>;

// With one strip.
ByteVector tiff_by_libtiff(const HostImage& image, int compression, int predictor = PREDICTOR_NONE) {
  const Shape& shape = image.shape();
  const bool bits = shape.type == Sample::bit;
  const std::size_t row_bytes = bits ? divide_up(shape.width, 8) : shape.row_bytes();
  ByteVector rows(row_bytes * shape.height);
  for (int y = 0; y < shape.height; ++y) {
    std::copy_n(image.row(y), row_bytes, &rows[row_bytes * y]);
    if (bits) io::bits_to_bytes(image.row<std::uint32_t>(y), shape.width, false, &rows[row_bytes * y]);
  }
  io::TiffHandle tiff;
  tiff.set(TIFFTAG_IMAGEWIDTH, shape.width);
  tiff.set(TIFFTAG_IMAGELENGTH, shape.height);
  tiff.set(TIFFTAG_ROWSPERSTRIP, shape.height);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_BITSPERSAMPLE, bits ? 1 : static_cast<int>(8 * sample_bytes(shape.type)));
  tiff.set(TIFFTAG_PHOTOMETRIC, shape.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISWHITE);
  tiff.set(TIFFTAG_COMPRESSION, compression);
  if (predictor != PREDICTOR_NONE) tiff.set(TIFFTAG_PREDICTOR, predictor);
  tiff.check(TIFFWriteEncodedStrip(tiff.get(), 0, rows.data(), std::ssize(rows)) > 0 &&
             TIFFWriteDirectory(tiff.get()) == 1);
  return {tiff.bytes().begin(), tiff.bytes().end()};
}

std::span<std::uint8_t> strip_in(ByteVector& file) {
  const io::TiffHandle tiff(file);
  return {&file[TIFFGetStrileOffset(tiff.get(), 0)], TIFFGetStrileByteCount(tiff.get(), 0)};
}

TEST(Group4, GivesLibtiffsBytes) {
  std::vector<HostImage> images;
  for (const int width : {1, 2, 31, 32, 33, 63, 64, 65, 200}) {
    const Shape shape{width, 300, 1, Sample::bit};
    const HostImage grey = reference::page({width, 300}, width);
    images.push_back(reference::noise(shape, width));
    images.push_back(reference::paint(shape, [&](int x, int y, int) { return grey.row(y)[x] < 128; }));
    images.push_back(reference::paint(shape, [](int x, int y, int) { return y % 2 * (x + y / 2) % 2; }));
  }
  // Every run's code in both colours, and runs that take the longest code twice.
  images.push_back(reference::paint({5400, 400, 1, Sample::bit}, [](int x, int y, int) {
    const int run = y < 140 ? y / 2 : (y / 2 - 69) * 41;
    return y % 2 == 1 && x >= run / 2 && x < run / 2 + run;
  }));
  images.push_back(reference::paint({5400, 400, 1, Sample::bit},
                                    [](int x, int y, int) { return y % 2 == 1 && x >= (y / 2) * 27; }));
  for (const HostImage& image : images) {
    ByteVector file = tiff_by_libtiff(image, COMPRESSION_CCITTFAX4);
    EXPECT_TRUE(std::ranges::equal(io::encode_group4(image.view()), strip_in(file)))
        << to_string(image.shape());
  }
}

// Nothing if ours leaves the strip to libtiff, and otherwise whether the two agree.
std::optional<bool> lzw_agrees(const ByteVector& file, std::size_t left_out = 0) {
  const io::TiffHandle tiff(file);
  ByteVector theirs(TIFFStripSize64(tiff.get()) - left_out * TIFFScanlineSize64(tiff.get()));
  ByteVector ours(theirs.size() + io::lzw_slack);
  if (!io::read_usual_strip(tiff, 0, {ours.data(), theirs.size()})) return std::nullopt;
  ours.resize(theirs.size());
  return TIFFReadEncodedStrip(tiff.get(), 0, theirs.data(), std::ssize(theirs)) > 0 && ours == theirs;
}

TEST(Lzw, GivesLibtiffsPixels) {
  for (const Shape& shape :
       {Shape{1, 2}, Shape{701, 300}, Shape{211, 90, 3}, Shape{99, 70, 3, Sample::u16}}) {
    for (const HostImage& image : {reference::noise(shape, 1), reference::photo(shape, 2),
                                   reference::paint(shape, [](int, int y, int) { return y / 50; })}) {
      for (const int predictor : {PREDICTOR_NONE, PREDICTOR_HORIZONTAL}) {
        const ByteVector file = tiff_by_libtiff(image, COMPRESSION_LZW, predictor);
        EXPECT_EQ(lzw_agrees(file), true) << to_string(shape) << ", predictor " << predictor;
        EXPECT_EQ(lzw_agrees(file, 1), true) << to_string(shape) << ", without its last row";
      }
    }
  }
}

TEST(Lzw, TakesNoDamageThatLibtiffRefuses) {
  const ByteVector whole = tiff_by_libtiff(reference::page({150, 100}, 1), COMPRESSION_LZW);
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    ByteVector file = whole;
    const std::span strip = strip_in(file);
    strip[random() % strip.size()] = random();
    const std::optional<bool> agrees = lzw_agrees(file);
    EXPECT_NE(agrees, false);
    refused += agrees ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

TEST(TiffWriter, MakesABigTiffForManyPages) {
  const TemporaryFolder folder;
  const WriteOptions options{Compression::none};
  const io::CompressedPage page = io::compress_tiff_page(reference::noise({100, 100}, 1).view(), {}, options);
  for (const std::size_t pages : {100'000, 300'000}) {
    OutputFile file(folder / "out.tif");
    io::start_tiff_pages(pages, options, file)->add(page);
    file.commit();
    const MappedFile written(folder / "out.tif");
    EXPECT_EQ(TIFFIsBigTIFF(io::TiffHandle(written.bytes()).get()) != 0, pages == 300'000);
  }
}

}  // namespace
}  // namespace pixkiln::test
