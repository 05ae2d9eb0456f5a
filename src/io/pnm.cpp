#include <fmt/format.h>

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

  std::int64_t number(std::string_view what, std::int64_t maximum,
                      std::size_t most_digits = std::string_view::npos) {
    drop(rest_.find_first_not_of(blanks));
    while (rest_.starts_with('#')) {
      drop(rest_.find_first_of("\r\n"));
      drop(rest_.find_first_not_of(blanks));
    }
    if (rest_.empty()) throw BadFile(fmt::format("the PNM ends where {} should be", what));
    std::string_view digits = rest_.substr(0, most_digits);
    digits = digits.substr(0, digits.find_first_not_of("0123456789"));
    const auto value = parse_number<std::int64_t>(digits);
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

// All that comes before the pixels, which the file is long enough for.
struct PnmHead {
  explicit PnmHead(Bytes file)
      : plain(file[1] <= '3'), tokens({reinterpret_cast<const char*>(file.data()) + 2, file.size() - 2}) {
    // 0 for bits, 1 for grey, 2 for colour.
    const int kind = (file[1] - '1') % 3;
    const std::int64_t width = tokens.number("the width", INT64_MAX);
    const std::int64_t height = tokens.number("the height", INT64_MAX);
    maximum = kind == 0 ? 1 : static_cast<int>(tokens.number("the value of white", 65535));
    if (maximum == 0) throw BadFile("the value of white in the PNM is 0");

    if (kind > 0)
      encoding = {kind == 1 ? ColourModel::grey : ColourModel::rgb, maximum < 256 ? 8 : 16,
                  kind == 1 ? 1 : 3};
    if (maximum != (1 << encoding.bits) - 1) encoding.maximum = maximum;
    rows.emplace(encoding, width, height);

    samples = width * encoding.samples;
    row_bytes = divide_up<std::size_t>(samples * encoding.bits, 8);
    if (plain) tokens.require(samples * height);
    if (!plain) stored = reinterpret_cast<const std::uint8_t*>(tokens.binary(row_bytes * height).data());
  }

  bool plain;
  Tokens tokens;
  int maximum = 1;
  RowEncoding encoding{ColourModel::inverted_grey, 1};
  std::optional<RowDecoder> rows;
  /// Of a row.
  std::size_t samples = 0;
  std::size_t row_bytes = 0;
  const std::uint8_t* stored = nullptr;
};

}  // namespace

PageInfo describe_pnm(Bytes file) {
  return {PnmHead(file).rows->shape(), {}};
}

HostImage decode_pnm(Bytes file) {
  PnmHead head(file);
  std::vector<std::uint8_t> row(head.row_bytes);
  HostImage image(head.rows->shape());
  for (int y = 0; y < image.shape().height; ++y) {
    const std::uint8_t* stored = head.plain ? nullptr : head.stored + row.size() * y;
    if (head.plain) {
      parse_row(head.tokens, head.encoding, head.maximum, head.samples, row);
    } else if (head.encoding.bits == 16) {
      swap_pairs(stored, row);
    }
    head.rows->decode(head.plain || head.encoding.bits == 16 ? row.data() : stored, image.row(y));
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
