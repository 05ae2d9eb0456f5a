#include "io/tiff_lzw.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "io/deflate.hpp"

namespace pixkiln::io {
namespace {

constexpr std::size_t clear_code = 256;
constexpr std::size_t first_string_code = 258;
constexpr int widest_code = 12;
// Some writers clear the table a little late.
constexpr std::size_t table_size = (1 << widest_code) + 2;

constexpr auto single_bytes = [] {
  std::array<std::uint8_t, 256 + lzw_slack> bytes{};
  std::iota(bytes.begin(), bytes.begin() + 256, 0);
  return bytes;
}();

// The 32 bits from a byte on, with zeros past the end.
std::uint32_t bits_at(Bytes bytes, std::size_t at) {
  std::uint32_t word = 0;
  if (at + sizeof word <= bytes.size()) [[likely]] {
    std::memcpy(&word, &bytes[at], sizeof word);
    return __builtin_bswap32(word);
  }
  for (std::size_t i = at; i < at + sizeof word; ++i) word = word << 8 | (i < bytes.size() ? bytes[i] : 0);
  return word;
}

// Each string of the table is in the output already: an earlier code's, and the byte after it. So a code is
// one copy of a fixed size, with no branch that depends on the picture unless the string is long.
bool decode_lzw(Bytes codes, std::span<std::uint8_t> to) {
  std::array<const std::uint8_t*, table_size> starts;
  std::array<std::uint16_t, table_size> lengths;
  for (std::size_t code = 0; code < clear_code; ++code) {
    starts[code] = &single_bytes[code];
    lengths[code] = 1;
  }
  lengths[clear_code] = lengths[clear_code + 1] = 0;
  int width = 9;
  if (bits_at(codes, 0) >> (32 - width) != clear_code) return false;
  std::size_t bit = width;
  // The string that the coming code begins.
  std::size_t next = first_string_code;
  std::size_t wider_at = 1 << width;
  std::uint8_t* out = to.data();
  for (std::uint8_t* const end = out + to.size(); out < end;) {
    const std::size_t code = bits_at(codes, bit >> 3) << (bit & 7) >> (32 - width);
    bit += width;
    if (code >= next) return false;
    const std::size_t length = lengths[code];
    const std::uint8_t* from = starts[code];
    if (length - 1 < lzw_slack) [[likely]] {
      std::memmove(out, from, lzw_slack);
    } else if (length != 0) {
      std::memmove(out, from, std::min<std::size_t>(length, end - out));
    } else {
      if (code != clear_code) return false;
      width = 9;
      wider_at = 1 << width;
      next = first_string_code;
      continue;
    }
    // The newest string ends in its own first byte, which was not there to be copied.
    if (code + 1 == next) [[unlikely]]
      out[std::min<std::size_t>(length - 1, end - out)] = *from;
    if (next == table_size) return false;
    starts[next] = out;
    lengths[next] = length + 1;
    out += length;
    if (++next == wider_at && width < widest_code) [[unlikely]]
      wider_at = 1 << ++width;
  }
  return bit <= 8 * codes.size();
}

// Undoes the horizontal predictor.
template <typename T>
void sum_differences(std::span<std::uint8_t> rows, std::size_t row_bytes, std::size_t samples) {
  for (std::size_t start = 0; start < rows.size(); start += row_bytes) {
    std::uint8_t* const end = rows.data() + start + row_bytes;
    for (std::size_t sample = 0; sample < samples; ++sample) {
      T sum = 0;
#pragma GCC unroll 4
      for (std::uint8_t* at = &rows[start + sample * sizeof sum]; at < end; at += samples * sizeof sum) {
        T difference = 0;
        std::memcpy(&difference, at, sizeof sum);
        sum += difference;
        std::memcpy(at, &sum, sizeof sum);
      }
    }
  }
}

}  // namespace

bool read_usual_strip(const TiffHandle& tiff, std::uint32_t strip, std::span<std::uint8_t> to) {
  const auto tag = [&](std::uint32_t name) { return tiff.field<std::uint16_t>(name).value_or(1); };
  const int compression = tag(TIFFTAG_COMPRESSION);
  const bool is_deflated = compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE;
  if ((compression != COMPRESSION_LZW && !is_deflated) || tag(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
    return false;
  const int bits = tag(TIFFTAG_BITSPERSAMPLE);
  const bool predicts = tag(TIFFTAG_PREDICTOR) != PREDICTOR_NONE;
  if (bits > 8 && TIFFIsByteSwapped(tiff.get()) != 0) return false;
  if (predicts && (tag(TIFFTAG_PREDICTOR) != PREDICTOR_HORIZONTAL || (bits != 8 && bits != 16))) return false;

  const Bytes file = tiff.bytes();
  const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), strip);
  const std::uint64_t size = TIFFGetStrileByteCount(tiff.get(), strip);
  if (offset > file.size() || size > file.size() - offset) return false;
  const Bytes stored = file.subspan(offset, size);
  if (is_deflated ? inflate_whole(stored, to) != to.size() : !decode_lzw(stored, to)) return false;
  if (predicts) {
    const std::size_t row_bytes =
        (TIFFIsTiled(tiff.get()) != 0 ? TIFFTileRowSize64 : TIFFScanlineSize64)(tiff.get());
    const int samples = tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : tag(TIFFTAG_SAMPLESPERPIXEL);
    (bits == 8 ? sum_differences<std::uint8_t> : sum_differences<std::uint16_t>)(to, row_bytes, samples);
  }
  return true;
}

}  // namespace pixkiln::io
