#include "io/tiff_encoder.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <array>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/group4.hpp"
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
  if (shape.type == Sample::bit) return encode_group4(pixels);
  const int rows = std::min(page.strip_rows, shape.height - top);
  const std::size_t row_bytes = shape.row_bytes();
  std::vector<std::uint8_t> strip(row_bytes * rows);
  copy_rows({with_size(shape, shape.width, rows), pixels.row(top), pixels.stride}, strip.data(), row_bytes);
  TiffHandle tiff;
  describe_pixels(tiff, page, rows);
  tiff.check(TIFFWriteEncodedStrip(tiff.get(), 0, strip.data(), std::ssize(strip)) >= 0);
  const Bytes compressed =
      tiff.bytes().subspan(TIFFGetStrileOffset(tiff.get(), 0), TIFFGetStrileByteCount(tiff.get(), 0));
  return {compressed.begin(), compressed.end()};
}

// Leaves room for the tags.
constexpr std::size_t classic_tiff_limit = 0xf0000000;

template <typename Write>
void writing_tiff(const OutputFile& file, Write write) try {
  write();
} catch (const BadFile& error) {
  if (std::ferror(file.stream()) != 0) throw_system_error(file.name(), "write");
  throw FileError(fmt::format("{}: cannot write: {}", file.name(), error.what()));
}

void write_strips(TiffHandle& tiff, const TiffPage& page, std::uint32_t first) {
  for (const std::vector<std::uint8_t>& strip : page.strips) {
    auto* bytes = const_cast<std::uint8_t*>(strip.data());
    tiff.check(TIFFWriteRawStrip(tiff.get(), first++, bytes, std::ssize(strip)) >= 0);
  }
}

class TiffRowEncoder : public RowEncoder {
 public:
  TiffRowEncoder(TiffPage page, OutputFile& file) : page_(std::move(page)), file_(file) {
    // LZW may spend 12 bits on a byte.
    const std::size_t raw = page_.shape.row_bytes() * page_.shape.height;
    const std::size_t most = raw + raw / (page_.compression == Compression::lzw ? 2 : 64);
    tiff_.emplace(file.stream(), most > classic_tiff_limit ? "w8" : "w");
    describe_pixels(*tiff_, page_, page_.shape.height);
    describe_metadata(*tiff_, page_);
  }

  void add(const PixelView& rows) override {
    writing_tiff(file_, [&] {
      write_strips(*tiff_, compress_tiff_page(rows, {}, page_.compression), done_ / page_.strip_rows);
      done_ += rows.shape.height;
      if (done_ == page_.shape.height) tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
    });
  }

 private:
  TiffPage page_;
  OutputFile& file_;
  std::optional<TiffHandle> tiff_;
  int done_ = 0;
};

}  // namespace

int tiff_strip_rows(const Shape& shape) {
  constexpr std::size_t strip_bytes = 1 << 18;
  // PDF writers embed a Group 4 page without decoding it only if it is one strip.
  if (shape.type == Sample::bit) return shape.height;
  return std::min(static_cast<int>(divide_up(strip_bytes, shape.row_bytes())), shape.height);
}

TiffPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata, Compression compression) {
  const Shape& shape = pixels.shape;
  const int strip_rows = tiff_strip_rows(shape);
  TiffPage page{shape, metadata, compression, strip_rows};
  page.strips.resize(divide_up(shape.height, strip_rows));
  tbb::parallel_for(0, shape.height, strip_rows,
                    [&](int top) { page.strips[top / strip_rows] = compress_strip(pixels, page, top); });
  return page;
}

std::unique_ptr<RowEncoder> start_tiff(const Shape& shape, const Metadata& metadata, Compression compression,
                                       OutputFile& file) {
  std::unique_ptr<RowEncoder> encoder;
  writing_tiff(file, [&] {
    encoder = std::make_unique<TiffRowEncoder>(TiffPage{shape, metadata, compression, tiff_strip_rows(shape)},
                                               file);
  });
  return encoder;
}

TiffWriter::TiffWriter(OutputFile& file, std::size_t pages) : file_(file), pages_(pages) {}

TiffWriter::~TiffWriter() = default;

void TiffWriter::add(const TiffPage& page) {
  writing_tiff(file_, [&] {
    std::size_t size = 0;
    for (const auto& strip : page.strips) size += strip.size();
    // The pages to come are given twice the room.
    if (!tiff_)
      tiff_ = std::make_unique<TiffHandle>(file_.stream(),
                                           size * (2 * pages_ - 1) > classic_tiff_limit ? "w8" : "w");
    written_ += size;
    if (written_ > classic_tiff_limit && TIFFIsBigTIFF(tiff_->get()) == 0)
      throw BadFile("the pages pass the 4 GiB of a TIFF; write a .pdf, or to a folder");
    describe_pixels(*tiff_, page, page.shape.height);
    describe_metadata(*tiff_, page);
    write_strips(*tiff_, page, 0);
    tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
  });
}

}  // namespace io
}  // namespace pixkiln
