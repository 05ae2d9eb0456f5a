#include <fmt/core.h>

#include <cstring>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

// The text of a header, or of a plain file's samples.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  int number(std::string_view what, int maximum, std::size_t most_digits = std::string_view::npos) {
    drop(rest_.find_first_not_of(blanks));
    while (rest_.starts_with('#')) {
      drop(rest_.find_first_of("\r\n"));
      drop(rest_.find_first_not_of(blanks));
    }
    if (rest_.empty()) throw BadFile(fmt::format("the PNM ends where {} should be", what));
    std::string_view digits = rest_.substr(0, most_digits);
    digits = digits.substr(0, digits.find_first_not_of("0123456789"));
    const auto value = parse_number<int>(digits);
    if (!value || *value > maximum)
      throw BadFile(fmt::format("{} in the PNM is not a number up to {}", what, maximum));
    drop(digits.size());
    return *value;
  }

  // One blank ends a header. A header saved with CRLF has two, which only the file's size can tell.
  std::string_view binary(std::size_t size) {
    if (rest_.starts_with('#')) drop(rest_.find_first_of("\r\n"));
    drop(rest_.starts_with("\r\n") && rest_.size() >= size + 2 ? 2 : 1);
    require(size);
    return rest_;
  }

  void require(std::size_t size) const {
    if (rest_.size() >= size) return;
    throw BadFile(
        fmt::format("the PNM is cut short: its pixels need {} bytes, and there are {}", size, rest_.size()));
  }

 private:
  void drop(std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  std::string_view rest_;
};

void swap_pairs(const std::uint8_t* from, std::span<std::uint8_t> to) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = from[i ^ 1];
}

void parse_row(Tokens& tokens, const RowEncoding& encoding, int maximum, std::size_t samples,
               std::span<std::uint8_t> row) {
  std::fill(row.begin(), row.end(), 0);
  for (std::size_t i = 0; i < samples; ++i) {
    if (encoding.bits == 1) {
      row[i / 8] |= tokens.number("a pixel", 1, 1) << (7 - i % 8);
    } else {
      const auto value = static_cast<std::uint16_t>(tokens.number("a sample", maximum));
      std::memcpy(&row[i * encoding.bits / 8], &value, encoding.bits / 8);
    }
  }
}

}  // namespace

HostImage decode_pnm(Bytes file) {
  // 0 for bits, 1 for grey, 2 for colour.
  const int kind = (file[1] - '1') % 3;
  const bool plain = file[1] <= '3';
  Tokens tokens({reinterpret_cast<const char*>(file.data()) + 2, file.size() - 2});
  const int width = tokens.number("the width", max_side);
  const int height = tokens.number("the height", max_side);
  const int maximum = kind == 0 ? 1 : tokens.number("the value of white", 65535);
  if (maximum == 0) throw BadFile("the value of white in the PNM is 0");

  RowEncoding encoding{ColourModel::inverted_grey, 1};
  if (kind > 0)
    encoding = {kind == 1 ? ColourModel::grey : ColourModel::rgb, maximum < 256 ? 8 : 16, kind == 1 ? 1 : 3};
  if (maximum != (1 << encoding.bits) - 1) encoding.maximum = maximum;
  RowDecoder rows(encoding, width, height);

  const std::size_t samples = static_cast<std::size_t>(width) * encoding.samples;
  std::vector<std::uint8_t> row(divide_up<std::size_t>(samples * encoding.bits, 8));
  if (plain) tokens.require(samples * height);
  const auto* stored =
      reinterpret_cast<const std::uint8_t*>(plain ? "" : tokens.binary(row.size() * height).data());
  HostImage image(rows.shape());
  for (int y = 0; y < height; ++y) {
    if (plain) {
      parse_row(tokens, encoding, maximum, samples, row);
    } else if (encoding.bits == 16) {
      swap_pairs(stored + row.size() * y, row);
    }
    rows.decode(plain || encoding.bits == 16 ? row.data() : stored + row.size() * y, image.row(y));
  }
  return image;
}

void encode_pnm(const PixelView& pixels, OutputFile& file) {
  const Shape& shape = pixels.shape;
  if (shape.type == Sample::bit) {
    file.write(fmt::format("P4\n{} {}\n", shape.width, shape.height));
  } else {
    file.write(fmt::format("P{}\n{} {}\n{}\n", shape.channels == 1 ? 5 : 6, shape.width, shape.height,
                           shape.type == Sample::u8 ? 255 : 65535));
  }
  std::vector<std::uint8_t> row(shape.type == Sample::bit ? divide_up(shape.width, 8) : shape.row_bytes());
  for (int y = 0; y < shape.height; ++y) {
    if (shape.type == Sample::bit)
      bits_to_bytes(pixels.row<std::uint32_t>(y), shape.width, false, row.data());
    if (shape.type == Sample::u16) swap_pairs(pixels.row(y), row);
    file.write(shape.type == Sample::u8 ? pixels.row(y) : row.data(), row.size());
  }
}

}  // namespace pixkiln::io
