#include "io/deflate.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <stdexcept>

#include "io/quick_block.hpp"

namespace pixkiln::io {
namespace {

std::vector<std::uint8_t> deflated(Bytes bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t most = libdeflate_deflate_compress_bound(compressor.get(), bytes.size());
  const auto room = std::make_unique_for_overwrite<std::uint8_t[]>(most);  // NOLINT(modernize-avoid-c-arrays)
  return {room.get(), room.get() + libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(),
                                                               room.get(), most)};
}

// In bits: where the last block starts and ends. Only inflating finds them, and zlib can stop at each block.
std::pair<std::size_t, std::size_t> last_block_of(Bytes stream) {
  constexpr int unused_bits = 63;
  constexpr int in_last_block = 64;
  constexpr int between_blocks = 128;
  z_stream state{};
  if (inflateInit2(&state, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ended(&state, inflateEnd);
  state.next_in = const_cast<Bytef*>(stream.data());
  state.avail_in = stream.size();
  std::vector<Bytef> ignored(1 << 17);
  for (std::size_t start = 0;;) {
    state.next_out = ignored.data();
    state.avail_out = ignored.size();
    const int status = inflate(&state, Z_BLOCK);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK) throw std::logic_error("zlib cannot read what libdeflate wrote");
    if ((state.data_type & between_blocks) == 0) continue;
    const std::size_t at = 8 * state.total_in - (state.data_type & unused_bits);
    if ((state.data_type & in_last_block) != 0) return {start, at};
    start = at;
  }
}

// An empty stored block, whose three first bits are 0, leads on to the next whole byte.
std::vector<std::uint8_t> ended_on_a_byte(std::vector<std::uint8_t> blocks, std::size_t bits) {
  blocks.resize((bits + 7) / 8);
  if (bits % 8 != 0) blocks.back() &= (1U << bits % 8) - 1;
  blocks.resize((bits + 3 + 7) / 8 + 2);
  blocks.resize(blocks.size() + 2, 0xff);
  return blocks;
}

std::vector<std::uint8_t> thorough_piece(Bytes bytes, int level) {
  std::vector<std::uint8_t> blocks = deflated(bytes, level);
  const auto [start, end] = last_block_of(blocks);
  blocks[start / 8] &= ~(1U << start % 8);
  return ended_on_a_byte(std::move(blocks), end);
}

// Photos and scans have few repeats beyond runs. Drawings, patterns and the text of a screen have many.
bool repeats_matter(Bytes bytes) {
  const Bytes sample = bytes.subspan((bytes.size() - furthest_repeat) / 2, furthest_repeat);
  constexpr double worthwhile_share = 0.8;
  return static_cast<double>(quick_block(sample, find_repeats(sample)).bits) <
         worthwhile_share * static_cast<double>(quick_block(sample, find_byte_runs(sample)).bits);
}

}  // namespace

std::optional<std::size_t> inflate_whole(Bytes stream, std::span<std::uint8_t> to) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::size_t made = 0;
  const libdeflate_result result = libdeflate_zlib_decompress(decompressor.get(), stream.data(),
                                                              stream.size(), to.data(), to.size(), &made);
  return result == LIBDEFLATE_SUCCESS ? std::optional(made) : std::nullopt;
}

std::vector<std::uint8_t> deflate_piece(Bytes bytes, std::optional<int> level) {
  constexpr int usual_level = 3;
  if (level == 0 || bytes.size() <= furthest_repeat)
    return thorough_piece(bytes, level.value_or(usual_level));
  auto [block, bits] =
      quick_block(bytes, repeats_matter(bytes) ? find_repeats(bytes) : find_byte_runs(bytes));
  std::vector<std::uint8_t> quick = ended_on_a_byte(std::move(block), bits);
  if (!level) return quick;
  // The short repeats that libdeflate finds in grain often cost more bits than they save.
  std::vector<std::uint8_t> thorough = thorough_piece(bytes, *level);
  return thorough.size() < quick.size() ? std::move(thorough) : std::move(quick);
}

}  // namespace pixkiln::io
