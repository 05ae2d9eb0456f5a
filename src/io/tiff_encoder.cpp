#include "io/tiff_encoder.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <cstring>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/rows.hpp"
#include "io/tiff_handle.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

Compression parse_compression(std::string_view name) {
  constexpr std::array<std::string_view, 4> names{"none", "lzw", "deflate", "packbits"};
  return static_cast<Compression>(find_name("TIFF compression", name, names));
}

namespace io {
namespace {

int sample_format(Sample type) {
  if (is_float(type)) return SAMPLEFORMAT_IEEEFP;
  return type == Sample::i8 || type == Sample::i16 || type == Sample::i32 ? SAMPLEFORMAT_INT
                                                                          : SAMPLEFORMAT_UINT;
}

void describe_pixels(TiffHandle& tiff, const TiffPage& page, int height) {
  const Shape& shape = page.shape;
  tiff.set(TIFFTAG_IMAGEWIDTH, shape.width);
  tiff.set(TIFFTAG_IMAGELENGTH, height);
  tiff.set(TIFFTAG_ROWSPERSTRIP, page.strip_rows);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (shape.type == Sample::bit) {
    tiff.set(TIFFTAG_BITSPERSAMPLE, 1);
    tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
    return;
  }
  tiff.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sample_bytes(shape.type)));
  tiff.set(TIFFTAG_SAMPLEFORMAT, sample_format(shape.type));
  tiff.set(TIFFTAG_PHOTOMETRIC, shape.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (has_alpha(shape)) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  constexpr std::array<int, 4> schemes{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                       COMPRESSION_PACKBITS};
  tiff.set(TIFFTAG_COMPRESSION, schemes.at(static_cast<std::size_t>(page.compression)));
  const bool predicts = page.compression == Compression::lzw || page.compression == Compression::deflate;
  if (predicts && sample_bytes(shape.type) <= 2) tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

void describe_metadata(TiffHandle& tiff, const TiffPage& page) {
  const auto& [known_resolution, position, profile] = page.metadata;
  // TIFF has no negative places.
  const bool placed =
      position && position->x >= 0 && position->y >= 0 && (known_resolution || *position != Point{});
  if (known_resolution || placed) {
    // A place is given in inches, so it needs some resolution. This one is Hugin's.
    const Resolution resolution = known_resolution.value_or(Resolution{150, 150});
    tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    tiff.set(TIFFTAG_XRESOLUTION, resolution.x);
    tiff.set(TIFFTAG_YRESOLUTION, resolution.y);
    if (placed) {
      tiff.set(TIFFTAG_XPOSITION, position->x / resolution.x);
      tiff.set(TIFFTAG_YPOSITION, position->y / resolution.y);
    }
  }
  if (const Bytes fitting = fitting_profile(page.metadata, page.shape); !fitting.empty()) {
    tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(fitting.size()), fitting.data());
  }
}

// libtiff compresses only into a TIFF, so each strip passes through a small one in memory.
std::vector<std::uint8_t> compress_strip(const PixelView& pixels, const TiffPage& page, int top) {
  const Shape& shape = page.shape;
  const int rows = std::min(page.strip_rows, shape.height - top);
  const std::size_t row_bytes = shape.type == Sample::bit ? divide_up(shape.width, 8) : shape.row_bytes();
  std::vector<std::uint8_t> strip(row_bytes * rows);
  for (int y = 0; y < rows; ++y) {
    if (shape.type == Sample::bit) {
      bits_to_bytes(pixels.row<std::uint32_t>(top + y), shape.width, false, &strip[row_bytes * y]);
    } else {
      std::memcpy(&strip[row_bytes * y], pixels.row(top + y), row_bytes);
    }
  }
  TiffHandle tiff;
  describe_pixels(tiff, page, rows);
  tiff.check(TIFFWriteEncodedStrip(tiff.get(), 0, strip.data(), std::ssize(strip)) >= 0);
  const Bytes compressed =
      tiff.bytes().subspan(TIFFGetStrileOffset(tiff.get(), 0), TIFFGetStrileByteCount(tiff.get(), 0));
  return {compressed.begin(), compressed.end()};
}

}  // namespace

TiffPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata, Compression compression) {
  constexpr std::size_t strip_bytes = 1 << 18;
  const Shape& shape = pixels.shape;
  // PDF writers embed a Group 4 page without decoding it only if it is one strip.
  const int strip_rows =
      shape.type == Sample::bit
          ? shape.height
          : std::min(static_cast<int>(divide_up(strip_bytes, shape.row_bytes())), shape.height);
  TiffPage page{shape, metadata, compression, strip_rows};
  page.strips.resize(divide_up(shape.height, strip_rows));
  tbb::parallel_for(0, shape.height, strip_rows,
                    [&](int top) { page.strips[top / strip_rows] = compress_strip(pixels, page, top); });
  return page;
}

TiffWriter::TiffWriter(OutputFile& file) : file_(file) {}

TiffWriter::~TiffWriter() = default;

void TiffWriter::add(const TiffPage& page) try {
  if (!tiff_) {
    constexpr std::size_t classic_limit = 0xf0000000;
    std::size_t size = 0;
    for (const auto& strip : page.strips) size += strip.size();
    tiff_ = std::make_unique<TiffHandle>(file_.stream(), size > classic_limit ? "w8" : "w");
  }
  describe_pixels(*tiff_, page, page.shape.height);
  describe_metadata(*tiff_, page);
  for (std::uint32_t i = 0; i < page.strips.size(); ++i) {
    auto* bytes = const_cast<std::uint8_t*>(page.strips[i].data());
    tiff_->check(TIFFWriteRawStrip(tiff_->get(), i, bytes, std::ssize(page.strips[i])) >= 0);
  }
  tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
} catch (const BadFile& error) {
  if (std::ferror(file_.stream()) != 0) throw_system_error(file_.name(), "write");
  throw FileError(fmt::format("{}: cannot write: {}", file_.name(), error.what()));
}

}  // namespace io
}  // namespace pixkiln
