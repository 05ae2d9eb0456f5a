#include "io/group4.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "base/layout.hpp"

namespace pixkiln::io {
namespace {

struct FaxCode {
  std::uint32_t bits = 0;
  int length = 0;
};

// The runs of ITU-T T.4: 0 to 63 pixels, then the multiples of 64 up to 1728.
constexpr std::string_view white_runs =
    "00110101 000111 0111 1000 1011 1100 1110 1111 10011 10100 00111 01000 001000 000011 110100 110101 "
    "101010 101011 0100111 0001100 0001000 0010111 0000011 0000100 0101000 0101011 0010011 0100100 "
    "0011000 00000010 00000011 00011010 00011011 00010010 00010011 00010100 00010101 00010110 00010111 "
    "00101000 00101001 00101010 00101011 00101100 00101101 00000100 00000101 00001010 00001011 01010010 "
    "01010011 01010100 01010101 00100100 00100101 01011000 01011001 01011010 01011011 01001010 01001011 "
    "00110010 00110011 00110100 11011 10010 010111 0110111 00110110 00110111 01100100 01100101 01101000 "
    "01100111 011001100 011001101 011010010 011010011 011010100 011010101 011010110 011010111 011011000 "
    "011011001 011011010 011011011 010011000 010011001 010011010 011000 010011011 ";
constexpr std::string_view black_runs =
    "0000110111 010 11 10 011 0011 0010 00011 000101 000100 0000100 0000101 0000111 00000100 00000111 "
    "000011000 0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 00000110111 "
    "00000101000 00000010111 00000011000 000011001010 000011001011 000011001100 000011001101 000001101000 "
    "000001101001 000001101010 000001101011 000011010010 000011010011 000011010100 000011010101 "
    "000011010110 000011010111 000001101100 000001101101 000011011010 000011011011 000001010100 "
    "000001010101 000001010110 000001010111 000001100100 000001100101 000001010010 000001010011 "
    "000000100100 000000110111 000000111000 000000100111 000000101000 000001011000 000001011001 "
    "000000101011 000000101100 000001011010 000001100110 000001100111 0000001111 000011001000 "
    "000011001001 000001011011 000000110011 000000110100 000000110101 0000001101100 0000001101101 "
    "0000001001010 0000001001011 0000001001100 0000001001101 0000001110010 0000001110011 0000001110100 "
    "0000001110101 0000001110110 0000001110111 0000001010010 0000001010011 0000001010100 0000001010101 "
    "0000001011010 0000001011011 0000001100100 0000001100101 ";
// On to 2560, in either colour.
constexpr std::string_view long_runs =
    "00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 000000010110 "
    "000000010111 000000011100 000000011101 000000011110 000000011111 ";
constexpr int longest_run = 2560;

using RunCodes = std::array<FaxCode, 64 + longest_run / 64>;

constexpr RunCodes read_run_codes(std::string_view own) {
  RunCodes codes{};
  std::size_t index = 0;
  for (const std::string_view text : {own, long_runs}) {
    for (const char digit : text) {
      FaxCode& code = codes.at(index);
      if (digit == ' ') {
        ++index;
      } else {
        code = {2 * code.bits + (digit - '0'), code.length + 1};
      }
    }
  }
  return codes;
}

constexpr std::array run_codes{read_run_codes(white_runs), read_run_codes(black_runs)};
constexpr FaxCode pass_mode{1, 4};
constexpr FaxCode horizontal_mode{1, 3};
// From three pixels left of the change above to three right of it.
constexpr std::array<FaxCode, 7> vertical_modes{{{2, 7}, {2, 6}, {2, 3}, {1, 1}, {3, 3}, {3, 6}, {3, 7}}};
constexpr FaxCode end_of_block{0x001001, 24};

// Stores eight bytes at a time, and keeps the last one open.
struct FaxBits {
  std::uint8_t* to = nullptr;
  std::uint64_t pending = 0;
  int count = 0;

  void put(FaxCode code) {
    pending = pending << code.length | code.bits;
    count += code.length;
    const std::uint64_t bytes = __builtin_bswap64(pending << (64 - count));
    std::memcpy(to, &bytes, sizeof bytes);
    to += count >> 3;
    count &= 7;
  }

  [[gnu::always_inline]] void put_run(int pixels, const RunCodes& codes) {
    for (; pixels >= longest_run + 64; pixels -= longest_run) put(codes.back());
    if (pixels >= 64) put(codes[63 + (pixels >> 6)]);
    put(codes[pixels & 63]);
  }
};

// Lists where a row's colour changes, the first time to black, and then its width three times.
int find_changes(const std::uint32_t* words, int width, int* places) {
  int count = 0;
  std::uint64_t before = 0;
  for (int x = 0; x < width; x += 64, words += 2) {
    const std::uint64_t pixels = std::uint64_t{words[0]} << 32 | (x + 32 < width ? words[1] : 0);
    std::uint64_t changes = (pixels ^ (pixels >> 1 | before << 63)) & ~0ULL << std::max(x + 64 - width, 0);
    before = pixels;
    if (changes == 0) continue;
    // From the right, since the lowest bit is the quickest to find and clear.
    count += std::popcount(changes);
    for (int at = count; changes != 0; changes &= changes - 1)
      places[--at] = x + 63 - std::countr_zero(changes);
  }
  std::fill_n(places + count, 3, width);
  return count;
}

// In the standard's terms, `done` is a0, `here[a]` is a1 and `above[b]` is b1. An even index is a change to
// black.
FaxBits encode_changes(FaxBits out, const int* here, const int* above, int width) {
  for (int a = 0, b = 0, done = 0;;) {
    if (above[b + 1] < here[a]) {
      out.put(pass_mode);
      done = above[b + 1];
    } else if (const int shift = here[a] - above[b]; std::abs(shift) <= 3) {
      out.put(vertical_modes[shift + 3]);
      done = here[a++];
      b += b > 0 && above[b - 1] > done ? -1 : 1;
    } else {
      out.put(horizontal_mode);
      out.put_run(here[a] - done, run_codes[a & 1]);
      out.put_run(here[a + 1] - here[a], run_codes[~a & 1]);
      done = here[a + 1];
      a += 2;
    }
    if (done == width) return out;
    while (above[b] <= done) b += 2;
  }
}

}  // namespace

std::vector<std::uint8_t> encode_group4(const PixelView& bits) {
  const int width = bits.shape.width;
  std::vector<int> here(width + 3);
  std::vector<int> above(width + 3, width);
  std::vector<std::uint8_t> bytes;
  FaxBits out;
  std::size_t used = 0;
  int changes_above = 0;
  for (int y = 0; y < bits.shape.height; ++y) {
    const int changes = find_changes(bits.row<std::uint32_t>(y), width, here.data());
    // A change takes under four bytes, one above half a byte, and each longest run 12 bits.
    const std::size_t most = used + 4 * changes + changes_above + width / 1024 + 32;
    if (bytes.size() < most) bytes.resize(2 * most);
    out.to = &bytes[used];
    out = encode_changes(out, here.data(), above.data(), width);
    used = out.to - bytes.data();
    here.swap(above);
    changes_above = changes;
  }
  out.put(end_of_block);
  return {bytes.data(), out.to + divide_up(out.count, 8)};
}

}  // namespace pixkiln::io
