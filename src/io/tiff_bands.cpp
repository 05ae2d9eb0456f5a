#include "io/tiff_bands.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

#include "base/layout.hpp"
#include "io/decoder.hpp"
#include "io/tiff_lzw.hpp"

namespace pixkiln::io {
namespace {

int compression_of(const TiffHandle& tiff) {
  return tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE);
}

bool is_deflate(int compression) {
  return compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE;
}

// What the best case of each scheme still needs, or 0 where that is not known.
std::uint64_t least_stored_bytes(int compression, std::uint64_t bytes, std::uint32_t rows) {
  if (is_deflate(compression)) return bytes / best_deflate_ratio;
  switch (compression) {
    case COMPRESSION_NONE:
      return bytes;
    case COMPRESSION_PACKBITS:
      return bytes / 64;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
      return bytes / 4096;
    case COMPRESSION_CCITTRLE:
    case COMPRESSION_CCITTFAX3:
    case COMPRESSION_CCITTFAX4:
      return rows / 8;
    default:
      return 0;
  }
}

// As much of a strip or tile as the file has.
Bytes stored_bytes(const TiffHandle& tiff, std::uint32_t piece) {
  const Bytes file = tiff.bytes();
  const Bytes rest =
      file.subspan(std::min<std::uint64_t>(TIFFGetStrileOffset(tiff.get(), piece), file.size()));
  return rest.first(std::min<std::uint64_t>(TIFFGetStrileByteCount(tiff.get(), piece), rest.size()));
}

// libtiff stops once it has enough pixels, so damage that makes more of them never reaches the checksum.
bool inflates_to_its_checksum(Bytes stored, std::size_t most_bytes) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  stream.next_in = const_cast<Bytef*>(stored.data());
  std::vector<Bytef> window(1 << 16);
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= most_bytes) {
    stream.avail_in = std::min<std::size_t>(stored.size() - stream.total_in, 1 << 30);
    stream.next_out = window.data();
    stream.avail_out = window.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

}  // namespace

int band_rows(const TiffHandle& tiff, const Shape& shape) {
  const auto rows =
      tiff.field<std::uint32_t>(TIFFIsTiled(tiff.get()) != 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  return static_cast<int>(std::clamp<std::uint32_t>(rows.value_or(shape.height), 1, shape.height));
}

void check_bands(const TiffHandle& tiff, const Shape& shape) {
  const bool tiled = TIFFIsTiled(tiff.get()) != 0;
  if (tiled) {
    check_size(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH).value_or(0),
               tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH).value_or(0));
  }
  const int compression = compression_of(tiff);
  const int full = band_rows(tiff, shape);
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
  for (std::uint32_t piece = 0; piece < count; ++piece) {
    const int top = tiled ? 0 : static_cast<int>(piece % divide_up(shape.height, full)) * full;
    const int rows = std::min(full, shape.height - top);
    const std::uint64_t bytes = tiled ? TIFFTileSize64(tiff.get()) : TIFFVStripSize64(tiff.get(), rows);
    if (const Bytes stored = stored_bytes(tiff, piece);
        stored.size() < least_stored_bytes(compression, bytes, rows)) {
      throw BadFile(
          fmt::format("the TIFF is damaged or cut short: {} {} has {} bytes, too few for its pixels",
                      tiled ? "tile" : "strip", piece + 1, stored.size()));
    }
  }
}

BandReader::BandReader(TiffHandle& tiff, const Shape& shape)
    : tiff_(tiff),
      width_(shape.width),
      rows_(band_rows(tiff, shape)),
      row_bytes_(TIFFScanlineSize64(tiff.get())),
      planes_(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                  ? tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(1)
                  : 1),
      band_(new std::uint8_t[row_bytes_ * rows_ * planes_.size() + lzw_slack]),
      tile_(TIFFIsTiled(tiff.get()) != 0 ? new std::uint8_t[TIFFTileSize64(tiff.get()) + lzw_slack]
                                         : nullptr) {}

void BandReader::read(int top, int rows) {
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    std::uint8_t* to = band_.get() + plane * row_bytes_ * rows_;
    tile_ ? read_tiles(top, rows, plane, to)
          : decode(TIFFComputeStrip(tiff_.get(), top, plane), to, row_bytes_, rows);
  }
}

std::span<const std::uint8_t* const> BandReader::row(int y) {
  for (std::size_t plane = 0; plane < planes_.size(); ++plane)
    planes_[plane] = band_.get() + (plane * rows_ + y) * row_bytes_;
  return planes_;
}

void BandReader::read_tiles(int top, int rows, std::uint16_t plane, std::uint8_t* to) {
  const std::uint32_t tile_width = tiff_.field<std::uint32_t>(TIFFTAG_TILEWIDTH).value_or(width_);
  const std::size_t tile_row_bytes = TIFFTileRowSize64(tiff_.get());
  // Else the tiles' rows would not join at whole bytes.
  if (tile_width < width_ && tile_width % 8 != 0 &&
      tiff_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1) % 8 != 0)
    throw BadFile(fmt::format("the TIFF is damaged: its tiles are {} pixels wide", tile_width));
  for (std::size_t x = 0, at = 0; x < width_ && at < row_bytes_; x += tile_width, at += tile_row_bytes) {
    decode(TIFFComputeTile(tiff_.get(), x, top, 0, plane), tile_.get(), tile_row_bytes, rows);
    for (int y = 0; y < rows; ++y) {
      std::memcpy(to + y * row_bytes_ + at, tile_.get() + y * tile_row_bytes,
                  std::min(tile_row_bytes, row_bytes_ - at));
    }
  }
}

// The fax and JPEG decoders report success for data that has too few rows. A mark in the last row shows
// that, if two different ones stay: one might be what the row holds.
void BandReader::decode(std::uint32_t piece, std::uint8_t* to, std::size_t row_bytes, int rows) {
  if (read_usual_strip(tiff_, piece, {to, row_bytes * rows})) return;
  const bool reversed = tiff_.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB;
  // Some writers fill up the last strip, or the only one.
  const std::size_t most_bytes = (tile_ ? TIFFTileSize64(tiff_.get()) : row_bytes * rows_) * 2 + (1 << 20);
  if (is_deflate(compression_of(tiff_)) && !reversed &&
      !inflates_to_its_checksum(stored_bytes(tiff_, piece), most_bytes))
    throw BadFile("the TIFF is damaged or cut short: its pixels do not match their checksum");
  const auto size = tile_ ? TIFFTileSize(tiff_.get()) : static_cast<tmsize_t>(row_bytes * rows);
  const std::span last_row(to + row_bytes * (rows - 1), row_bytes);
  for (const std::uint8_t mark : {0x5a, 0xa5}) {
    std::ranges::fill(last_row, mark);
    tiff_.check_decoding([&] {
      return (tile_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff_.get(), piece, to, size) == size;
    });
    if (std::ranges::any_of(last_row, [mark](std::uint8_t byte) { return byte != mark; })) return;
  }
  throw BadFile("the TIFF is damaged or cut short: its pixels end before the last row");
}

}  // namespace pixkiln::io
