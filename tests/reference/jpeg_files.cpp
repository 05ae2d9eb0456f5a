#include "tests/reference/jpeg_files.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

// After <cstdio>, which it needs.
#include <jpeglib.h>

namespace pixkiln::reference {

std::vector<std::uint8_t> jpeg_file(const PixelView& pixels, const JpegKind& kind) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct codec{};
  codec.err = jpeg_std_error(&errors);
  jpeg_create_compress(&codec);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&codec, &bytes, &size);
  codec.image_width = pixels.shape.width;
  codec.image_height = pixels.shape.height;
  codec.input_components = pixels.shape.channels;
  codec.in_color_space = pixels.shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, kind.quality, TRUE);
  codec.comp_info[0].h_samp_factor = kind.across;
  codec.comp_info[0].v_samp_factor = kind.down;
  codec.restart_interval = kind.restart_mcus;
  codec.optimize_coding = kind.own_codes ? TRUE : FALSE;
  jpeg_start_compress(&codec, TRUE);
  for (int y = 0; y < pixels.shape.height; ++y) {
    auto* row = const_cast<JSAMPROW>(pixels.row(y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  std::vector<std::uint8_t> file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

std::vector<std::uint8_t> damaged(std::vector<std::uint8_t> file, std::mt19937& random) {
  constexpr std::array<std::uint8_t, 2> start_of_scan{0xff, 0xda};
  const auto first = random() % 4 == 0 ? file.begin() : std::ranges::search(file, start_of_scan).begin();
  const auto place = first + std::uniform_int_distribution<std::ptrdiff_t>(0, file.end() - first - 1)(random);
  switch (random() % 4) {
    case 0:
      file.erase(place);
      break;
    case 1:
      file.insert(place, static_cast<std::uint8_t>(random()));
      break;
    default:
      *place ^= 1 << random() % 8;
  }
  return file;
}

}  // namespace pixkiln::reference
