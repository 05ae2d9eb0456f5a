// The stored rows of a TIFF's page. A band is a strip, or a row of tiles.
#pragma once

#include "io/tiff_handle.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

/// Not zeroed, so that a header's false promise costs no memory.
using Scratch = std::unique_ptr<std::uint8_t[]>;  // NOLINT(modernize-avoid-c-arrays)

int band_rows(const TiffHandle& tiff, const Shape& shape);

/// Throws BadFile if a strip or tile has too few bytes in the file for its pixels. It reads none of them.
void check_bands(const TiffHandle& tiff, const Shape& shape);

class BandReader {
 public:
  BandReader(TiffHandle& tiff, const Shape& shape);

  /// Throws BadFile unless all the rows are there.
  void read(int top, int rows);
  /// Of the band that was read last: one row with all samples, or a row for each.
  std::span<const std::uint8_t* const> row(int y);

 private:
  void read_tiles(int top, int rows, std::uint16_t plane, std::uint8_t* to);
  void decode(std::uint32_t piece, std::uint8_t* to, std::size_t row_bytes, int rows);

  TiffHandle& tiff_;
  std::uint32_t width_;
  int rows_;
  std::size_t row_bytes_;
  std::vector<const std::uint8_t*> planes_;
  Scratch band_;
  /// Null for strips.
  Scratch tile_;
};

}  // namespace pixkiln::io
