#include "io/jpeg_scan.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <numeric>

// After <cstdio>, which it needs.
#include <jpeglib.h>

namespace pixkiln::io {
namespace {

// Bounds the time of one launch, and lets 32 bits count the scan's bits.
constexpr std::size_t most_scan_bytes = std::size_t{64} << 20;
// libjpeg stops smoothing the chroma of narrower pictures.
constexpr unsigned least_coded_width = 5;

bool has_usual_sampling(const jpeg_decompress_struct& head) {
  if (head.num_components == 1) return true;
  if (head.num_components != 3 || head.jpeg_color_space != JCS_YCbCr) return false;
  const auto factors = [&](int c) {
    return std::pair(head.comp_info[c].h_samp_factor, head.comp_info[c].v_samp_factor);
  };
  const auto [across, down] = factors(0);
  return factors(1) == std::pair(1, 1) && factors(2) == std::pair(1, 1) &&
         ((across <= 2 && down <= 2) || (across == 4 && down == 1));
}

bool is_one_sequential_scan(const jpeg_decompress_struct& head) {
  if (head.progressive_mode != FALSE || head.arith_code != FALSE || head.data_precision != 8 ||
      head.comps_in_scan != head.num_components || head.Ss != 0 || head.Se != DCTSIZE2 - 1 || head.Ah != 0 ||
      head.Al != 0)
    return false;
  for (int c = 0; c < head.num_components; ++c) {
    if (head.cur_comp_info[c] != &head.comp_info[c]) return false;
  }
  return true;
}

std::optional<HuffmanCodes> huffman_codes(JHUFF_TBL* const* tables, int number, int largest_symbol) {
  if (number >= NUM_HUFF_TBLS || tables[number] == nullptr) return {};
  HuffmanCodes codes;
  std::copy_n(&tables[number]->bits[1], codes.counts.size(), codes.counts.begin());
  const std::size_t count = std::accumulate(codes.counts.begin(), codes.counts.end(), std::size_t{0});
  int unused = 1;
  for (const int of_this_length : codes.counts) {
    unused = 2 * unused - of_this_length;
    if (unused < 1) return {};
  }
  if (count > codes.symbols.size()) return {};
  std::copy_n(tables[number]->huffval, count, codes.symbols.begin());
  return std::ranges::max(codes.symbols) <= largest_symbol ? std::optional(codes) : std::nullopt;
}

bool take_quantiser(const jpeg_decompress_struct& head, int component, CodedJpeg& coded) {
  const int number = head.comp_info[component].quant_tbl_no;
  if (number >= NUM_QUANT_TBLS || head.quant_tbl_ptrs[number] == nullptr) return false;
  auto* next = coded.quantisers.at(component).data();
  // Zigzag order runs along the diagonals, down the odd ones and up the even ones.
  for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; ++diagonal) {
    for (int step = std::max(0, diagonal - DCTSIZE + 1); step <= std::min(diagonal, DCTSIZE - 1); ++step) {
      const int row = diagonal % 2 == 1 ? step : diagonal - step;
      *next++ = head.quant_tbl_ptrs[number]->quantval[row * DCTSIZE + diagonal - row];
    }
  }
  return std::ranges::count(coded.quantisers.at(component), 0) == 0;
}

bool take_tables(const jpeg_decompress_struct& head, CodedJpeg& coded) {
  constexpr int most_dc_bits = 15;
  for (int c = 0; c < head.num_components; ++c) {
    const auto dc = huffman_codes(head.dc_huff_tbl_ptrs, head.comp_info[c].dc_tbl_no, most_dc_bits);
    const auto ac = huffman_codes(head.ac_huff_tbl_ptrs, head.comp_info[c].ac_tbl_no, UINT8_MAX);
    if (!dc || !ac || !take_quantiser(head, c, coded)) return false;
    if (c == 2) return *dc == coded.codes[2] && *ac == coded.codes[3];
    coded.codes.at(c == 0 ? 0 : 2) = *dc;
    coded.codes.at(c == 0 ? 1 : 3) = *ac;
  }
  return true;
}

// Gives the bytes of `rest` that the scan took, or none unless the file's end follows it.
Bytes take_scan(Bytes rest, CodedJpeg& coded) {
  constexpr std::uint8_t marker = 0xff;
  constexpr std::size_t restart_markers = 8;
  const std::size_t intervals = divide_up(coded.mcus(), coded.interval_mcus);
  const std::uint8_t* next = rest.data();
  const std::uint8_t* const end = next + std::min(rest.size(), most_scan_bytes);
  coded.scan.reserve(end - next);
  while (const auto* found = static_cast<const std::uint8_t*>(std::memchr(next, marker, end - next))) {
    if (found + 1 == end) break;
    const std::uint8_t kind = found[1];
    coded.scan.insert(coded.scan.end(), next, kind == 0 ? found + 1 : found);
    next = found + 2;
    if (kind == 0) continue;
    const std::size_t interval = coded.interval_ends.size();
    coded.interval_ends.push_back(coded.scan.size());
    if (interval + 1 == intervals) return kind == JPEG_EOI ? Bytes(rest.data(), found) : Bytes();
    if (kind != JPEG_RST0 + interval % restart_markers) break;
  }
  return {};
}

}  // namespace

bool has_lost_sector(const jpeg_decompress_struct& jpeg, Bytes scan) {
  if (jpeg.arith_code != FALSE || jpeg.progressive_mode != FALSE ||
      jpeg.comps_in_scan != jpeg.num_components || jpeg.input_scan_number > 1)
    return false;
  if (jpeg.ac_huff_tbl_ptrs[jpeg.comp_info[0].ac_tbl_no]->huffval[0] == 0) return false;
  constexpr std::array<std::uint8_t, 128> zeros{};
  return memmem(scan.data(), scan.size(), zeros.data(), zeros.size()) != nullptr;
}

std::optional<CodedJpeg> coded_scan(const jpeg_decompress_struct& head) {
  if (!is_one_sequential_scan(head) || !has_usual_sampling(head) || head.image_width < least_coded_width)
    return {};
  CodedJpeg coded{
      {static_cast<int>(head.image_width), static_cast<int>(head.image_height), head.num_components}};
  // A scan of one component has an MCU for each block, whatever the header says.
  if (head.num_components > 1) {
    coded.luma_across = head.comp_info[0].h_samp_factor;
    coded.luma_down = head.comp_info[0].v_samp_factor;
  }
  coded.interval_mcus = head.restart_interval > 0 ? static_cast<int>(head.restart_interval) : coded.mcus();
  if (!take_tables(head, coded)) return {};
  const Bytes scan = take_scan({head.src->next_input_byte, head.src->bytes_in_buffer}, coded);
  if (scan.empty() || has_lost_sector(head, scan)) return {};
  return coded;
}

}  // namespace pixkiln::io
