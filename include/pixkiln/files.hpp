// TIFF, PNG, JPEG, WebP, OpenEXR, PNM and PDF; and, to read only, HEIC, AVIF, JPEG 2000, BMP and GIF. Inputs
// are known by their content, outputs by their extension.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pixkiln/grown_struct.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::io {
class Decoder;
}

#pragma GCC visibility push(default)
namespace pixkiln {

struct ReadOptions {
  /// With either, a JPEG is decoded at a half, a quarter or an eighth of its size, if it is then still at
  /// least this large. That is several times faster than shrinking it afterwards. Other formats come whole.
  int min_width = 0;
  int min_height = 0;
  /// A page with a palette gives one channel of indices into it, as masks for segmentation need.
  bool indices = false;
};

/// Red, green, blue and alpha.
using Palette = std::vector<std::array<std::uint8_t, 4>>;

/// An image file, open for decoding on the host. Needs no device. Thread-safe. Throws FileError.
class ImageReader {
 public:
  /// A pipe, or "-" for standard input, is read to its end.
  explicit ImageReader(const std::filesystem::path& path);
  /// Of a file's content. Messages call it `name`.
  ImageReader(std::vector<std::uint8_t> content, std::string name);

  /// Thumbnails do not count.
  [[nodiscard]] int pages() const;
  /// Upright, as bits, grey or RGB, with alpha if the file has any. Palettes are expanded, CMYK becomes sRGB,
  /// and depths between 1 and 16 bits are scaled to u8 or u16. Half floats and deeper unsigned samples become
  /// f32, in which white is 1. A PDF's page has the resolution of its scan, or else 300 dpi.
  [[nodiscard]] HostImage decode(int page = 0) const;
  [[nodiscard]] HostImage decode_with(const ReadOptions& options, int page = 0) const;
  /// The pixels of decode(), on the device. A GPU decodes most JPEGs itself.
  [[nodiscard]] Image read(int page = 0, const Context& context = Context::standard()) const;
  /// Empty if the page has none.
  [[nodiscard]] Palette palette(int page = 0) const;
  /// What the file shows beyond its pages, such as the rest of an animation, in sentences for the user.
  [[nodiscard]] std::vector<std::string> notices() const;

 private:
  std::string name_;
  std::shared_ptr<const io::Decoder> decoder_;
};

/// The first page.
Image read(const std::filesystem::path& path, const Context& context = Context::standard());
/// The same of a file's content, which is free again on return.
Image decode(std::span<const std::uint8_t> content, const Context& context = Context::standard());

enum class Compression { none, lzw, deflate, packbits };

/// In any letter case. Throws ArgumentError, listing the names.
Compression parse_compression(std::string_view name);

struct WriteOptions {
  /// Of TIFF. Bits are always Group 4.
  Compression compression = Compression::lzw;
  /// Of JPEG and WebP, 1 to 100.
  int quality = 92;
  /// Of WebP.
  bool lossless = false;
  /// Of PNG, from 0 for no compression to 12 for the slowest. By default it is fast, and suits the picture.
  std::optional<int> level{};
  /// An extension, such as "png", that counts in place of the path's. "-", for standard output, needs one.
  std::string format{};

  static constexpr auto bound_members() {
    return std::tuple(&WriteOptions::compression, &WriteOptions::quality);
  }
};

/// The file appears whole or not at all. TIFF holds any image. JPEG and PNM have no alpha, so it is laid
/// over white; JPEG takes eight_bit(), and `.pgm` grey(). Other types that the format cannot hold are an
/// ArgumentError. A write-protected file is not replaced. In a PDF, a page whose resolution is missing or
/// implausible has 300 dpi. JPEG, PNG, TIFF and WebP get the Exif and XMP of the image: see strip().
void write(const Image& image, const std::filesystem::path& path, const WriteOptions& options = {});

/// The bytes that write() would put into a file with the extension `format`, such as "png" or ".jpg".
std::vector<std::uint8_t> encode(const Image& image, std::string_view format,
                                 const WriteOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
