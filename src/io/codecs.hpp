// The functions that the table of formats names. All other code reaches them through formats.hpp.
#pragma once

#include "io/decoder.hpp"
#include "io/encoder.hpp"

namespace pixkiln::io {

std::unique_ptr<Decoder> open_tiff(MappedFile file);
std::unique_ptr<Decoder> open_png(MappedFile file);
std::unique_ptr<Decoder> open_jpeg(MappedFile file);
std::unique_ptr<Decoder> open_exr(MappedFile file);
std::unique_ptr<Decoder> open_pnm(MappedFile file);
bool starts_like_pnm(std::string_view content);

/// It is a BigTIFF if the rows might not fit 4 GiB.
std::unique_ptr<RowEncoder> start_tiff(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, OutputFile& file);
std::unique_ptr<RowEncoder> start_png(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& options, OutputFile& file);
std::unique_ptr<RowEncoder> start_jpeg(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, OutputFile& file);
std::unique_ptr<RowEncoder> start_exr(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& options, OutputFile& file);
void encode_pnm(const PixelView& pixels, const Metadata& metadata, const WriteOptions& options,
                OutputFile& file);

/// On all cores.
CompressedPage compress_tiff_page(const PixelView& pixels, const Metadata& metadata,
                                  const WriteOptions& options);
/// It is a BigTIFF if `expected_pages` like the first might not fit 4 GiB.
std::unique_ptr<PageEncoder> start_tiff_pages(std::size_t expected_pages, const WriteOptions& options,
                                              OutputFile& file);

/// Bits as Group 4, and grey or RGB with Deflate.
CompressedPage compress_pdf_page(const PixelView& pixels, const Metadata& metadata,
                                 const WriteOptions& options);
/// Each page is one image, at its true size.
std::unique_ptr<PageEncoder> start_pdf_pages(std::size_t expected_pages, const WriteOptions& options,
                                             OutputFile& file);

}  // namespace pixkiln::io
