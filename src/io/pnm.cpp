// PBM, PGM and PPM, plain or binary. A file may hold several images, one after another.
#include <fmt/format.h>

#include <cstring>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

// The text of a header, or of a plain file's samples.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  void drop(std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  void drop_blanks_and_comments() {
    drop(rest_.find_first_not_of(blanks));
    while (rest_.starts_with('#')) {
      drop(rest_.find_first_of("\r\n"));
      drop(rest_.find_first_not_of(blanks));
    }
  }

  void drop_numbers() {
    do {
      drop_blanks_and_comments();
      const auto is_digit_or_blank = [](char c) { return (c >= '0' && c <= '9') || c == ' ' || c == '\n'; };
      drop(std::ranges::find_if_not(rest_, is_digit_or_blank) - rest_.begin());
    } while (!rest_.empty() && (rest_[0] == '#' || blanks.find(rest_[0]) != std::string_view::npos));
  }

  std::int64_t number(std::string_view what, std::int64_t maximum,
                      std::size_t most_digits = std::string_view::npos) {
    drop_blanks_and_comments();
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
  void drop_end_of_header(std::size_t pixel_bytes) {
    if (rest_.starts_with('#')) drop(rest_.find_first_of("\r\n"));
    drop(rest_.starts_with("\r\n") && rest_.size() >= pixel_bytes + 2 ? 2 : 1);
  }

  void require(std::size_t size) const {
    if (rest_.size() >= size) return;
    throw BadFile(
        fmt::format("the PNM is cut short: its pixels need {} bytes, and there are {}", size, rest_.size()));
  }

 private:
  std::string_view rest_;
};

void swap_pairs(const std::uint8_t* from, std::span<std::uint8_t> to) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = from[i ^ 1];
}

// One image of a file. Making it reads the header, and checks that the file is long enough for the pixels.
class PnmImage {
 public:
  explicit PnmImage(std::string_view content) : plain_(content[1] <= '3'), tokens_(content.substr(2)) {
    const std::int64_t width = tokens_.number("the width", INT64_MAX);
    const std::int64_t height = tokens_.number("the height", INT64_MAX);
    if (content[1] != '1' && content[1] != '4') read_white(content[1] == '3' || content[1] == '6');
    rows_.emplace(encoding_, width, height);
    row_samples_ = width * encoding_.samples;
    row_bytes_ = divide_up<std::size_t>(row_samples_ * encoding_.bits, 8);
    if (!plain_) tokens_.drop_end_of_header(row_bytes_ * height);
    tokens_.require((plain_ ? row_samples_ : row_bytes_) * height);
  }

  [[nodiscard]] const Shape& shape() const { return rows_->shape(); }

  /// The file from the first word after the pixels.
  [[nodiscard]] std::string_view what_follows() const {
    Tokens after = tokens_;
    plain_ ? after.drop_numbers() : after.drop(row_bytes_ * shape().height);
    after.drop_blanks_and_comments();
    return after.rest();
  }

  HostImage decode() && {
    std::vector<std::uint8_t> buffer(row_bytes_);
    HostImage image(shape());
    for (int y = 0; y < shape().height; ++y)
      rows_->decode(plain_ ? parse_row(buffer) : binary_row(buffer), image.row(y));
    return image;
  }

 private:
  void read_white(bool colour) {
    white_ = static_cast<int>(tokens_.number("the value of white", 65535));
    if (white_ == 0) throw BadFile("the value of white in the PNM is 0");
    encoding_ = {colour ? ColourModel::rgb : ColourModel::grey, white_ < 256 ? 8 : 16, colour ? 3 : 1};
    if (white_ != (1 << encoding_.bits) - 1) encoding_.maximum = white_;
  }

  const std::uint8_t* parse_row(std::span<std::uint8_t> buffer) {
    std::ranges::fill(buffer, 0);
    for (std::size_t i = 0; i < row_samples_; ++i) {
      if (encoding_.bits == 1) {
        buffer[i / 8] |= tokens_.number("a pixel", 1, 1) << (7 - i % 8);
      } else {
        const auto value = static_cast<std::uint16_t>(tokens_.number("a sample", white_));
        std::memcpy(&buffer[i * encoding_.bits / 8], &value, encoding_.bits / 8);
      }
    }
    return buffer.data();
  }

  const std::uint8_t* binary_row(std::span<std::uint8_t> buffer) {
    const auto* stored = reinterpret_cast<const std::uint8_t*>(tokens_.rest().data());
    tokens_.drop(row_bytes_);
    if (encoding_.bits != 16) return stored;
    swap_pairs(stored, buffer);
    return buffer.data();
  }

  bool plain_;
  Tokens tokens_;
  int white_ = 1;
  RowEncoding encoding_{ColourModel::inverted_grey, 1};
  std::optional<RowDecoder> rows_;
  std::size_t row_samples_ = 0;
  std::size_t row_bytes_ = 0;
};

class PnmDecoder : public Decoder {
 public:
  explicit PnmDecoder(Input file) : file_(std::move(file)), tail_(text_of(file_.bytes())) {
    do {
      images_.push_back(tail_);
      check_pages(images_.size());
      tail_ = PnmImage(tail_).what_follows();
    } while (starts_like_pnm(tail_));
  }

  [[nodiscard]] int pages() const override { return static_cast<int>(images_.size()); }
  [[nodiscard]] PageInfo describe(int page) const override { return {PnmImage(images_[page]).shape(), {}}; }
  [[nodiscard]] HostImage decode(int page) const override { return PnmImage(images_[page]).decode(); }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (tail_.find_first_not_of('\0') == std::string_view::npos) return {};
    return {fmt::format("its last {} bytes are no image, and are not read", tail_.size())};
  }

 private:
  Input file_;
  /// The file from the start of each.
  std::vector<std::string_view> images_;
  /// What follows the last image.
  std::string_view tail_;
};

}  // namespace

bool starts_like_pnm(std::string_view content) {
  return content.size() > 2 && content[0] == 'P' && content[1] >= '1' && content[1] <= '6' &&
         std::string_view(" \t\r\n#").find(content[2]) != std::string_view::npos;
}

std::unique_ptr<Decoder> open_pnm(Input file) {
  return std::make_unique<PnmDecoder>(std::move(file));
}

void encode_pnm(const PixelView& pixels, const Metadata& /*metadata*/, const WriteOptions& /*options*/,
                const Output& file) {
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
