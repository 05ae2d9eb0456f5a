// PDF with one image on each page, at its true size. Pages are written as they come.
#pragma once

#include <vector>

#include "base/files.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

struct PdfPage {
  Shape shape;
  Resolution resolution;
  std::vector<std::uint8_t> stream;
};

/// Bits as Group 4, and grey or RGB in u8 with Deflate. A page without a resolution has 300 dpi.
PdfPage compress_pdf_page(const PixelView& pixels, const Metadata& metadata);

class PdfWriter {
 public:
  explicit PdfWriter(OutputFile& file);

  void add(const PdfPage& page);
  void finish();

 private:
  void write(std::string_view text);
  void write_object(std::string_view entries);
  void write_stream(std::string_view entries, std::string_view content);

  OutputFile& file_;
  std::size_t written_ = 0;
  /// Of the objects, whose numbers start after those of the catalog and the page tree.
  std::vector<std::size_t> offsets_;
};

}  // namespace pixkiln::io
