#include <fmt/format.h>

#include <array>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "base/sample_types.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"
#include "io/exif.hpp"
#include "io/group4.hpp"
#include "io/tiff_handle.hpp"
#include "io/tiff_lzw_encoder.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

Compression parse_compression(std::string_view name) {
  constexpr std::array<std::string_view, 4> names{"none", "lzw", "deflate", "packbits"};
  return static_cast<Compression>(find_name("TIFF compression", name, names));
}

namespace io {
namespace {

using Strips = std::vector<std::vector<std::uint8_t>>;

int sample_format(Sample type) {
  if (is_float(type)) return SAMPLEFORMAT_IEEEFP;
  return facts_of(type).kind == NumberKind::whole ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

int strip_rows(const Shape& shape) {
  constexpr std::size_t strip_bytes = 1 << 18;
  // PDF writers embed a Group 4 page without decoding it only if it is one strip.
  if (shape.type == Sample::bit) return shape.height;
  return std::min(static_cast<int>(divide_up(strip_bytes, shape.row_bytes())), shape.height);
}

PixelView strip_of(const PixelView& pixels, std::size_t number) {
  const Shape& shape = pixels.shape;
  const int top = static_cast<int>(number) * strip_rows(shape);
  return {with_size(shape, shape.width, std::min(strip_rows(shape), shape.height - top)), pixels.row(top),
          pixels.stride};
}

void describe_pixels(TiffHandle& tiff, const Shape& shape, Compression compression) {
  tiff.set(TIFFTAG_IMAGEWIDTH, shape.width);
  tiff.set(TIFFTAG_IMAGELENGTH, shape.height);
  tiff.set(TIFFTAG_ROWSPERSTRIP, strip_rows(shape));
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
  tiff.set(TIFFTAG_COMPRESSION, schemes.at(static_cast<std::size_t>(compression)));
  const bool predicts = compression == Compression::lzw || compression == Compression::deflate;
  if (predicts && sample_bytes(shape.type) <= 2) tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

// libtiff writes only the tags that it knows, so the directories that the page points to are put into the
// file here, ahead of its strips.
void describe_exif(TiffHandle& tiff, Bytes block) {
  const ExifTags tags = parse_exif(block);
  for (const ExifTag& tag : tags.main) {
    if (tag.type == ExifType::text && std::ranges::count(exif_text_tags, tag.id) > 0)
      tiff.set(tag.id, std::string(text_of(tag.values)).c_str());
  }
  if (tags.photo.empty() && tags.gps.empty()) return;
  thandle_t file = TIFFClientdata(tiff.get());
  ExifWriter writer(TIFFGetSeekProc(tiff.get())(file, 0, SEEK_END), TIFFIsBigTIFF(tiff.get()) != 0);
  if (const std::uint64_t start = writer.add_photo(tags)) tiff.set(TIFFTAG_EXIFIFD, start);
  if (const std::uint64_t start = writer.add(tags.gps)) tiff.set(TIFFTAG_GPSIFD, start);
  const tmsize_t size = std::ssize(writer.bytes());
  tiff.check(TIFFGetWriteProc(tiff.get())(file, const_cast<std::uint8_t*>(writer.bytes().data()), size) ==
             size);
}

void describe_metadata(TiffHandle& tiff, const Shape& shape, const Metadata& metadata) {
  const std::optional<Resolution>& known_resolution = metadata.resolution;
  const std::optional<Point>& position = metadata.position;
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
  if (const Bytes fitting = fitting_profile(metadata, shape); !fitting.empty()) {
    tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(fitting.size()), fitting.data());
  }
  if (const auto& xmp = metadata.xmp; xmp && !xmp->empty())
    tiff.set(TIFFTAG_XMLPACKET, static_cast<std::uint32_t>(xmp->size()), xmp->data());
  describe_exif(tiff, exif_to_write(metadata, shape));
}

// libtiff compresses only into a TIFF, so each strip passes through a small one in memory.
std::vector<std::uint8_t> compress_strip(const PixelView& rows, Compression compression) {
  if (rows.shape.type == Sample::bit) return encode_group4(rows);
  if (compression == Compression::lzw) return encode_lzw_strip(rows);
  std::vector<std::uint8_t> strip(rows.shape.row_bytes() * rows.shape.height);
  copy_rows(rows, strip.data(), rows.shape.row_bytes());
  TiffHandle tiff;
  describe_pixels(tiff, rows.shape, compression);
  tiff.check(TIFFWriteEncodedStrip(tiff.get(), 0, strip.data(), std::ssize(strip)) >= 0);
  const Bytes compressed =
      tiff.bytes().subspan(TIFFGetStrileOffset(tiff.get(), 0), TIFFGetStrileByteCount(tiff.get(), 0));
  return {compressed.begin(), compressed.end()};
}

// Leaves room for the tags.
constexpr std::size_t classic_tiff_limit = 0xf0000000;

// TIFFOpen's, in which 8 asks for a BigTIFF.
const char* mode_for(std::size_t most_bytes) {
  return most_bytes > classic_tiff_limit ? "w8" : "w";
}

template <typename Write>
void writing_tiff(const Output& file, Write write) try {
  write();
} catch (const BadFile& error) {
  if (std::ferror(file.stream()) != 0) throw_system_error(file.name(), "write");
  throw FileError(fmt::format("{}: cannot write: {}", file.name(), error.what()));
}

void write_strips(TiffHandle& tiff, const Strips& strips, std::uint32_t first) {
  for (const std::vector<std::uint8_t>& strip : strips) {
    auto* bytes = const_cast<std::uint8_t*>(strip.data());
    tiff.check(TIFFWriteRawStrip(tiff.get(), first++, bytes, std::ssize(strip)) >= 0);
  }
}

class TiffRowEncoder : public RowEncoder {
 public:
  TiffRowEncoder(const Shape& shape, const Metadata& metadata, const WriteOptions& options,
                 const Output& file)
      : shape_(shape), options_(options), file_(file) {
    // LZW may spend 12 bits on a byte.
    const std::size_t raw = shape.row_bytes() * shape.height;
    const std::size_t most = raw + raw / (options.compression == Compression::lzw ? 2 : 64);
    writing_tiff(file_, [&] {
      tiff_.emplace(file.stream(), mode_for(most));
      describe_pixels(*tiff_, shape, options.compression);
      describe_metadata(*tiff_, shape, metadata);
    });
  }

  [[nodiscard]] int row_unit() const override { return strip_rows(shape_); }

  void add(const PixelView& rows) override {
    writing_tiff(file_, [&] {
      // One core writes the strips before these, while the others compress.
      Strips strips(divide_up(rows.shape.height, row_unit()));
      share_out(1 + strips.size(), [&](std::size_t task) {
        if (task == 0) return write_waiting();
        strips[task - 1] = compress_strip(strip_of(rows, task - 1), options_.compression);
      });
      waiting_ = std::move(strips);
      rows_done_ += rows.shape.height;
      if (rows_done_ < shape_.height) return;
      write_waiting();
      tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
    });
  }

 private:
  void write_waiting() {
    // Here, since errno is each thread's own.
    writing_tiff(file_, [&] { write_strips(*tiff_, waiting_, strips_written_); });
    strips_written_ += waiting_.size();
  }

  Shape shape_;
  WriteOptions options_;
  Output file_;
  std::optional<TiffHandle> tiff_;
  int rows_done_ = 0;
  Strips waiting_;
  std::uint32_t strips_written_ = 0;
};

class TiffPageEncoder : public PageEncoder {
 public:
  TiffPageEncoder(std::size_t expected_pages, Compression compression, const Output& file)
      : expected_pages_(expected_pages), compression_(compression), file_(file) {}

  void add(const CompressedPage& page) override {
    std::size_t size = 0;
    for (const auto& strip : page.strips) size += strip.size();
    written_ += size;
    writing_tiff(file_, [&] {
      // The pages to come are given twice the room of the first.
      if (!tiff_) tiff_.emplace(file_.stream(), mode_for(size * (2 * expected_pages_ - 1)));
      if (written_ > classic_tiff_limit && TIFFIsBigTIFF(tiff_->get()) == 0)
        throw BadFile("the pages pass the 4 GiB of a TIFF; write a .pdf, or to a folder");
      describe_pixels(*tiff_, page.shape, compression_);
      describe_metadata(*tiff_, page.shape, page.metadata);
      write_strips(*tiff_, page.strips, 0);
      tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
    });
  }

 private:
  std::size_t expected_pages_;
  Compression compression_;
  Output file_;
  std::size_t written_ = 0;
  std::optional<TiffHandle> tiff_;
};

}  // namespace

CompressedPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata,
                                  const WriteOptions& options) {
  CompressedPage page{pixels.shape, metadata};
  page.strips.resize(divide_up(pixels.shape.height, strip_rows(pixels.shape)));
  share_out(page.strips.size(), [&](std::size_t number) {
    page.strips[number] = compress_strip(strip_of(pixels, number), options.compression);
  });
  return page;
}

std::unique_ptr<RowEncoder> start_tiff(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file) {
  return std::make_unique<TiffRowEncoder>(shape, metadata, options, file);
}

std::unique_ptr<PageEncoder> start_tiff_pages(std::size_t expected_pages, const WriteOptions& options,
                                              const Output& file) {
  return std::make_unique<TiffPageEncoder>(expected_pages, options.compression, file);
}

}  // namespace io
}  // namespace pixkiln
