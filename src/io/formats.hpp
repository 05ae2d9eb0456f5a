// What each image format offers. Decoders throw BadFile, and blaming() adds the file's name.
#pragma once

#include <memory>
#include <stdexcept>

#include "base/files.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln::io {

class BadFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Turns what goes wrong in `work` into a FileError with the name. A size past the limits is an
/// ArgumentError elsewhere, but here it is the file's fault.
template <typename Work>
auto blaming(const std::string& name, Work work) {
  try {
    return work();
  } catch (const BadFile& error) {
    throw FileError(name + ": " + error.what());
  } catch (const ArgumentError& error) {
    throw FileError(name + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(name + ": the image is too large for this machine's memory");
  }
}

/// No stream grows more than this many times when it is inflated.
inline constexpr std::size_t best_deflate_ratio = 1032;
/// Sound encoders leave up to this many bytes between a scan and the next marker.
inline constexpr unsigned most_jpeg_slack = 8;

/// What decoding a page will give.
struct PageInfo {
  Shape shape;
  Metadata metadata;
  /// It can be decoded in parts that start at multiples of this row.
  int row_unit = shape.height;
};

/// The pages of one file. Thread-safe.
class Decoder {
 public:
  virtual ~Decoder() = default;
  [[nodiscard]] virtual int pages() const = 0;
  /// From the headers. Throws if the file is plainly too small for what they claim.
  [[nodiscard]] virtual PageInfo describe(int page) const = 0;
  [[nodiscard]] virtual HostImage decode(int page) const = 0;
  /// Whole row units, or the rest of the page. The metadata may be missing.
  [[nodiscard]] virtual HostImage decode_rows(int page, int /*top*/, int /*count*/) const {
    return decode(page);
  }
};

/// By the file's content.
std::unique_ptr<Decoder> open_decoder(const MappedFile& file);
/// For messages: the file's name, with the page if it has several.
std::string page_name(const std::string& file, int page, int pages);

std::unique_ptr<Decoder> open_tiff(MappedFile file);
std::unique_ptr<Decoder> open_exr(MappedFile file);
PageInfo describe_png(Bytes file);
HostImage decode_png(Bytes file);
PageInfo describe_jpeg(Bytes file);
HostImage decode_jpeg(Bytes file);
PageInfo describe_pnm(Bytes file);
HostImage decode_pnm(Bytes file);

/// Throws BadFile if the file has less than the `least` bytes that the size in its header needs.
void require_bytes(std::string_view format, Bytes file, std::size_t least);

/// Whether a file starts like one of these formats.
bool is_image_file(const std::filesystem::path& path);

/// Takes an image from top to bottom, some rows at a time. The file is whole after the last.
class RowEncoder {
 public:
  virtual ~RowEncoder() = default;
  virtual void add(const PixelView& rows) = 0;
};

/// Bits, u8 or u16.
std::unique_ptr<RowEncoder> start_png(const Shape& shape, const Metadata& metadata, OutputFile& file);
/// Grey or RGB in u8.
std::unique_ptr<RowEncoder> start_jpeg(const Shape& shape, const Metadata& metadata, int quality,
                                       OutputFile& file);
/// f32.
std::unique_ptr<RowEncoder> start_exr(const Shape& shape, const Metadata& metadata, OutputFile& file);
/// Rows come in multiples of tiff_strip_rows(). It is a BigTIFF if they might not fit 4 GiB.
std::unique_ptr<RowEncoder> start_tiff(const Shape& shape, const Metadata& metadata, Compression compression,
                                       OutputFile& file);
int tiff_strip_rows(const Shape& shape);

inline void encode_png(const PixelView& pixels, const Metadata& metadata, OutputFile& file) {
  start_png(pixels.shape, metadata, file)->add(pixels);
}
inline void encode_jpeg(const PixelView& pixels, const Metadata& metadata, int quality, OutputFile& file) {
  start_jpeg(pixels.shape, metadata, quality, file)->add(pixels);
}
inline void encode_exr(const PixelView& pixels, const Metadata& metadata, OutputFile& file) {
  start_exr(pixels.shape, metadata, file)->add(pixels);
}
/// Bits, or grey or RGB in u8 or u16.
void encode_pnm(const PixelView& pixels, OutputFile& file);

/// The profile, unless the pixels have since left its colour space.
Bytes fitting_profile(const Metadata& metadata, const Shape& shape);
void set_profile(Metadata& metadata, const void* profile, std::size_t size);

}  // namespace pixkiln::io
