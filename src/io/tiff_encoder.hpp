// Compressing a page and writing it are apart, so that pages can be compressed side by side.
#pragma once

#include <memory>
#include <vector>

#include "base/files.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln::io {

class TiffHandle;

struct TiffPage {
  Shape shape;
  Metadata metadata;
  Compression compression = Compression::lzw;
  int strip_rows = 1;
  std::vector<std::vector<std::uint8_t>> strips{};
};

/// On all cores.
TiffPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata, Compression compression);

class TiffWriter {
 public:
  /// It is a BigTIFF if `pages` like the first might not fit 4 GiB.
  TiffWriter(OutputFile& file, std::size_t pages);
  TiffWriter(const TiffWriter&) = delete;
  TiffWriter& operator=(const TiffWriter&) = delete;
  ~TiffWriter();

  /// The file is whole after each page.
  void add(const TiffPage& page);

 private:
  OutputFile& file_;
  std::size_t pages_;
  std::size_t written_ = 0;
  std::unique_ptr<TiffHandle> tiff_;
};

}  // namespace pixkiln::io
