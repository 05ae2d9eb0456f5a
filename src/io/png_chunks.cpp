#include "io/png_chunks.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>

#include "io/decoder.hpp"
#include "io/deflate.hpp"

namespace pixkiln::io {
namespace {

constexpr std::size_t png_signature_bytes = 8;
constexpr std::array<std::string_view, 9> used_chunk_types{"IDAT", "IHDR", "PLTE", "IEND", "tRNS",
                                                           "pHYs", "oFFs", "iCCP", "eXIf"};

std::size_t big_endian_word(Bytes bytes) {
  return std::size_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// A length, a type, the data, and a checksum of the type and the data.
struct Chunk {
  static constexpr std::size_t frame_bytes = 12;
  Bytes whole;

  [[nodiscard]] std::string_view type() const { return text_of(whole.subspan(4, 4)); }
  [[nodiscard]] Bytes data() const { return whole.subspan(8, whole.size() - frame_bytes); }

  // A capital first letter marks a chunk that no reader may pass over.
  [[nodiscard]] bool is_used() const {
    return type()[0] < 'a' || std::ranges::count(used_chunk_types, type()) > 0;
  }

  [[nodiscard]] bool has_checksum_of(std::string_view a_type) const {
    const std::uint32_t start = libdeflate_crc32(0, a_type.data(), a_type.size());
    return libdeflate_crc32(start, data().data(), data().size()) == big_endian_word(whole.last(4));
  }

  // Damage to its type can make a chunk that matters look like one that does not.
  [[nodiscard]] bool is_harmfully_damaged() const {
    if (has_checksum_of(type())) return false;
    return is_used() || std::ranges::any_of(used_chunk_types,
                                            [&](std::string_view used) { return has_checksum_of(used); });
  }
};

template <typename Visit>
void for_each_chunk(Bytes file, Visit visit) {
  for (Bytes rest = file.subspan(std::min(png_signature_bytes, file.size()));;) {
    if (rest.size() < Chunk::frame_bytes || big_endian_word(rest) > rest.size() - Chunk::frame_bytes)
      throw BadFile("the PNG is damaged or cut short: it ends before its last chunk");
    const Chunk chunk{rest.first(big_endian_word(rest) + Chunk::frame_bytes)};
    visit(chunk);
    if (chunk.type() == "IEND") return;
    rest = rest.subspan(chunk.whole.size());
  }
}

}  // namespace

PngChunks::PngChunks(Bytes file)
    : file_(file), unread_{file.first(std::min(png_signature_bytes, file.size()))} {
  for_each_chunk(file, [&](const Chunk& chunk) {
    if (chunk.type() == "fdAT") animated_ = true;
    if (chunk.type() == "eXIf" && exif_.empty()) exif_ = chunk.data();
    if (chunk.type() == "iTXt" && xmp_.empty() && text_of(chunk.data()).starts_with(png_xmp_keyword) &&
        chunk.has_checksum_of("iTXt"))
      xmp_ = chunk.data().subspan(png_xmp_keyword.size());
    if (!chunk.is_used()) return;
    if (Bytes& last = unread_.back(); last.data() + last.size() == chunk.whole.data()) {
      last = {last.data(), last.size() + chunk.whole.size()};
    } else {
      unread_.push_back(chunk.whole);
    }
  });
}

// Whether it is deflated, the method, two names that end in a zero, and the text.
std::vector<std::uint8_t> PngChunks::xmp() const {
  const std::size_t language_end = text_of(xmp_).find('\0', 2);
  const std::size_t names_end = text_of(xmp_).find('\0', std::max(language_end, language_end + 1));
  if (names_end == std::string_view::npos) return {};
  const Bytes text = xmp_.subspan(names_end + 1);
  if (xmp_[0] == 0) return {text.begin(), text.end()};
  constexpr std::size_t most_xmp_bytes = std::size_t{16} << 20;
  std::vector<std::uint8_t> packet(std::min(text.size() * best_deflate_ratio, most_xmp_bytes));
  packet.resize(inflate_whole(text, packet).value_or(0));
  return packet;
}

Bytes PngChunks::pixel_stream(std::vector<std::uint8_t>& joined) const {
  std::vector<Bytes> pieces;
  for_each_chunk(file_, [&](const Chunk& chunk) {
    if (chunk.type() == "IDAT") pieces.push_back(chunk.data());
  });
  if (pieces.size() == 1) return pieces[0];
  joined.reserve(file_.size());
  for (const Bytes piece : pieces) joined.insert(joined.end(), piece.begin(), piece.end());
  return joined;
}

void PngChunks::verify() const {
  for_each_chunk(file_, [&](const Chunk& chunk) {
    if (!chunk.is_harmfully_damaged()) return;
    throw BadFile(fmt::format("the PNG is damaged or cut short: the chunk at byte {} has a wrong checksum",
                              chunk.whole.data() - file_.data()));
  });
}

bool PngChunks::read(std::span<std::uint8_t> to) {
  while (!to.empty() && next_ < unread_.size()) {
    Bytes& from = unread_[next_];
    const std::size_t count = std::min(from.size(), to.size());
    std::copy_n(from.data(), count, to.data());
    to = to.subspan(count);
    from = from.subspan(count);
    if (from.empty()) ++next_;
  }
  return to.empty();
}

}  // namespace pixkiln::io
