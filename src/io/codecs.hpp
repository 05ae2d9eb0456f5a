// The functions that the table of formats names. All other code reaches them through formats.hpp.
#pragma once

#include <functional>

#include "io/decoder.hpp"
#include "io/encoder.hpp"

namespace pixkiln::io {

std::unique_ptr<Decoder> open_tiff(Input file);
std::unique_ptr<Decoder> open_png(Input file);
std::unique_ptr<Decoder> open_jpeg(Input file);
std::unique_ptr<Decoder> open_exr(Input file);
std::unique_ptr<Decoder> open_pnm(Input file);
std::unique_ptr<Decoder> open_pdf(Input file);
std::unique_ptr<Decoder> open_webp(Input file);
std::unique_ptr<Decoder> open_heif(Input file);
std::unique_ptr<Decoder> open_jpeg2000(Input file);
std::unique_ptr<Decoder> open_bmp(Input file);
std::unique_ptr<Decoder> open_gif(Input file);
bool starts_like_pnm(std::string_view content);
/// A JPEG within another file, where its own rotation tag does not count.
HostImage decode_embedded_jpeg(Bytes file);

/// It is a BigTIFF if the rows might not fit 4 GiB.
std::unique_ptr<RowEncoder> start_tiff(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file);
std::unique_ptr<RowEncoder> start_png(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& options, const Output& file);
std::unique_ptr<RowEncoder> start_jpeg(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file);
std::unique_ptr<RowEncoder> start_exr(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& options, const Output& file);
std::unique_ptr<RowEncoder> start_webp(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file);
void encode_pnm(const PixelView& pixels, const Metadata& metadata, const WriteOptions& options,
                const Output& file);
std::vector<std::string> jpeg_omissions(const Metadata& metadata, const Shape& shape);
/// A whole JPEG in memory, without metadata. Its Huffman tables are its own, so that blank areas cost little.
std::vector<std::uint8_t> compress_jpeg(const PixelView& pixels, int quality);

/// On all cores.
CompressedPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata,
                                  const WriteOptions& options);
/// It is a BigTIFF if `expected_pages` like the first might not fit 4 GiB.
std::unique_ptr<PageEncoder> start_tiff_pages(std::size_t expected_pages, const WriteOptions& options,
                                              const Output& file);

/// Bits as Group 4, and grey or RGB with Deflate.
CompressedPage compress_pdf_page(const PixelView& pixels, const Metadata& metadata,
                                 const WriteOptions& options);
/// Bits as Group 4, and grey or RGB as JPEG.
std::vector<std::uint8_t> compress_pdf_layer(const PixelView& pixels);
/// Each page is one image or some layers, at its true size.
std::unique_ptr<PageEncoder> start_pdf_pages(std::size_t expected_pages, const WriteOptions& options,
                                             const Output& file);
std::unique_ptr<PageEncoder> start_pdf_pages_into(std::function<void(std::string_view)> write);

}  // namespace pixkiln::io
