// JPEG files of each kind that a device decodes, made by libjpeg, which is also the reference for decoding
// them.
#pragma once

#include <random>
#include <vector>

#include "pixkiln/pixels.hpp"

namespace pixkiln::reference {

struct JpegKind {
  /// Pixels for each sample of chroma.
  int across = 2;
  int down = 2;
  int quality = 85;
  /// 0 for no restart markers.
  int restart_mcus = 0;
  /// Huffman codes that are made for the picture, and not the standard ones.
  bool own_codes = false;
};

/// Of grey or RGB bytes.
std::vector<std::uint8_t> jpeg_file(const PixelView& pixels, const JpegKind& kind = {});

/// With a bit changed, a byte more or a byte less, mostly in the scan.
std::vector<std::uint8_t> damaged(std::vector<std::uint8_t> file, std::mt19937& random);

}  // namespace pixkiln::reference
