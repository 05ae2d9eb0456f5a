// TIFF, PNG, JPEG, OpenEXR and PNM. Inputs are known by their content, outputs by their extension.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pixkiln/image.hpp"

namespace pixkiln::io {
class Decoder;
}

#pragma GCC visibility push(default)
namespace pixkiln {

/// An image file, open for decoding on the host. Needs no device. Thread-safe. Throws FileError.
class ImageReader {
 public:
  explicit ImageReader(const std::filesystem::path& path);

  /// Thumbnails do not count.
  [[nodiscard]] int pages() const;
  /// Upright, as bits, grey or RGB, with alpha if the file has any. Palettes and CMYK are expanded, and
  /// depths between 1 and 16 bits are scaled to u8 or u16. Half floats and deeper unsigned samples become
  /// f32, in which white is 1.
  [[nodiscard]] HostImage decode(int page = 0) const;
  /// What the file shows beyond its pages, such as the rest of an animation, in sentences for the user.
  [[nodiscard]] std::vector<std::string> notices() const;

 private:
  std::string name_;
  std::shared_ptr<const io::Decoder> decoder_;
};

/// The first page.
Image read(const std::filesystem::path& path, const Context& context = Context::standard());

enum class Compression { none, lzw, deflate, packbits };

/// In any letter case. Throws ArgumentError, listing the names.
Compression parse_compression(std::string_view name);

struct WriteOptions {
  /// Of TIFF. Bits are always Group 4.
  Compression compression = Compression::lzw;
  /// Of JPEG, 1 to 100.
  int quality = 92;
};

/// The file appears whole or not at all. TIFF holds any image. JPEG and PNM have no alpha, so it is laid
/// over white; JPEG takes eight_bit(), and `.pgm` grey(). Other types that the format cannot hold are an
/// ArgumentError. A write-protected file is not replaced. In a PDF, a page whose resolution is missing or
/// implausible has 300 dpi.
void write(const Image& image, const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
