// Windows' and OS/2's bitmaps. No library is the usual one for them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/orientation.hpp"
#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

[[noreturn]] void refuse_bmp(std::string_view cause) {
  throw BadFile(fmt::format("the BMP is damaged or cut short: {}", cause));
}

// The bits of a pixel that hold one channel.
struct BitField {
  std::uint32_t mask = 0;

  [[nodiscard]] std::uint8_t of(std::uint32_t pixel) const {
    if (mask == 0) return 0;
    const int shift = std::countr_zero(mask);
    const std::uint64_t most = mask >> shift;
    const std::uint64_t value = (pixel & mask) >> shift;
    return static_cast<std::uint8_t>(most == UINT8_MAX ? value : (value * UINT8_MAX + most / 2) / most);
  }
};

class BmpPages : public StoredPages {
 public:
  explicit BmpPages(const StoredFile& file) : file_(file.bytes), header_bytes_(number(header_at, 4)) {
    read_size();
    file.check_size(page_.width, page_.height);
    check_kind();
    bits_ <= 8 ? read_palette() : read_fields();
    if (header_bytes_ >= windows_header) {
      page_.resolution = resolution_in(2, whole_per_inch(number(38, 4)), whole_per_inch(number(42, 4)));
    }
    read_profile();
    pixels_ =
        part(number(10, 4), is_run_coded() ? file_.size() - std::min<std::size_t>(number(10, 4), file_.size())
                                           : stride() * (page_.height - 1) + row_bytes());
    // A jump passes over 255 rows in four bytes.
    if (is_run_coded()) require_bytes("BMP", pixels_, page_.height / 64);
    if (fields_[3].mask != 0 && !has_visible_pixel()) fields_[3] = {};
    if (bits_ > 8 && fields_[3].mask != 0)
      page_.encoding = {.model = ColourModel::rgb, .samples = 4, .alpha = Alpha::straight};
  }

  [[nodiscard]] std::optional<StoredPage> describe(int /*page*/) const override { return page_; }

  void decode(int /*page*/, RowReceiver& receiver) const override {
    receiver.start(page_);
    const auto give = [&](std::int64_t stored, const std::uint8_t* row) {
      receiver.take(static_cast<int>(top_down_ ? stored : page_.height - 1 - stored), row);
    };
    if (is_run_coded()) {
      // A file that ends early must not cost the memory of all its rows.
      decode_runs([](std::int64_t /*y*/, const std::uint8_t* /*row*/) {});
      return decode_runs(give);
    }
    std::vector<std::uint8_t> colours(page_.width * page_.encoding.samples);
    for (std::int64_t y = 0; y < page_.height; ++y) {
      const std::uint8_t* row = &pixels_[y * stride()];
      if (bits_ > 8) unpack_fields(row, colours.data());
      give(y, bits_ > 8 ? colours.data() : row);
    }
  }

 private:
  static constexpr std::size_t header_at = 14;
  static constexpr std::uint32_t os2_header = 12;
  static constexpr std::uint32_t windows_header = 40;
  static constexpr std::uint32_t header_with_alpha = 56;
  static constexpr std::uint32_t header_with_profile = 124;
  enum Coding : std::uint32_t {
    plain = 0,
    runs_of_8 = 1,
    runs_of_4 = 2,
    with_fields = 3,
    with_four_fields = 6
  };

  [[nodiscard]] Bytes part(std::uint64_t at, std::uint64_t size) const {
    if (at > file_.size() || size > file_.size() - at) refuse_bmp("it ends early");
    return file_.subspan(at, size);
  }

  static std::uint32_t little_endian(const std::uint8_t* bytes, int size) {
    std::uint32_t value = 0;
    for (int i = 0; i < size; ++i) value |= std::uint32_t{bytes[i]} << 8 * i;
    return value;
  }

  [[nodiscard]] std::uint32_t number(std::size_t at, int size) const {
    return little_endian(part(at, size).data(), size);
  }

  [[nodiscard]] bool is_run_coded() const { return coding_ == runs_of_8 || coding_ == runs_of_4; }
  [[nodiscard]] std::size_t row_bytes() const { return divide_up<std::size_t>(page_.width * bits_, 8); }
  [[nodiscard]] std::size_t stride() const { return round_up<std::size_t>(row_bytes(), 4); }

  void read_size() {
    const int size = header_bytes_ == os2_header ? 2 : 4;
    const auto height = static_cast<std::int32_t>(number(18 + size, size));
    page_.width = static_cast<std::int32_t>(number(18, size));
    page_.height = std::abs(std::int64_t{height});
    top_down_ = height < 0;
    bits_ = static_cast<int>(number(20 + 2 * size, 2));
    if (header_bytes_ >= windows_header) coding_ = number(30, 4);
  }

  void check_kind() const {
    const bool has_fields =
        (coding_ == with_fields || coding_ == with_four_fields) && (bits_ == 16 || bits_ == 32);
    const bool is_plain =
        coding_ == plain && std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, bits_) > 0;
    if (has_fields || is_plain || (coding_ == runs_of_8 && bits_ == 8) ||
        (coding_ == runs_of_4 && bits_ == 4))
      return;
    throw BadFile(fmt::format("the BMP is damaged or of a rare kind: compression {} with {} bits a pixel",
                              coding_, bits_));
  }

  void read_palette() {
    const std::size_t entry_bytes = header_bytes_ == os2_header ? 3 : 4;
    const std::size_t start = header_at + header_bytes_;
    const std::size_t stated = header_bytes_ >= windows_header ? number(46, 4) : 0;
    const std::size_t room = (std::max<std::size_t>(number(10, 4), start) - start) / entry_bytes;
    const std::size_t count = std::min({std::size_t{1} << bits_, stated == 0 ? room : stated, room});
    if (count == 0) refuse_bmp("it has no palette");
    page_.encoding = {.model = ColourModel::palette, .bits = is_run_coded() ? 8 : bits_};
    for (std::size_t i = 0; i < count; ++i) {
      const Bytes entry = part(start + i * entry_bytes, 3);
      page_.encoding.palette.push_back({entry[2], entry[1], entry[0], UINT8_MAX});
    }
  }

  void read_fields() {
    page_.encoding = {.model = ColourModel::rgb, .samples = 3};
    fields_ = bits_ == 16 ? Fields{{{0x7c00}, {0x3e0}, {0x1f}}} : Fields{{{0xff0000}, {0xff00}, {0xff}}};
    if (coding_ == plain) return;
    const std::size_t count = coding_ == with_four_fields || header_bytes_ >= header_with_alpha ? 4 : 3;
    for (std::size_t c = 0; c < count; ++c) fields_.at(c) = {number(header_at + windows_header + 4 * c, 4)};
  }

  void read_profile() {
    constexpr std::uint32_t embedded = 0x4d424544;
    if (header_bytes_ < header_with_profile || number(70, 4) != embedded) return;
    const Bytes profile = part(header_at + number(126, 4), number(130, 4));
    page_.icc_profile.assign(profile.begin(), profile.end());
  }

  // Some programs state a field for alpha and leave it empty.
  [[nodiscard]] bool has_visible_pixel() const {
    for (std::int64_t y = 0; y < page_.height; ++y) {
      for (std::int64_t x = 0; x < page_.width; ++x) {
        if ((little_endian(&pixels_[y * stride() + x * (bits_ / 8)], bits_ / 8) & fields_[3].mask) != 0)
          return true;
      }
    }
    return false;
  }

  void unpack_fields(const std::uint8_t* row, std::uint8_t* colours) const {
    const int samples = page_.encoding.samples;
    const int size = bits_ / 8;
    for (std::int64_t x = 0; x < page_.width; ++x, row += size, colours += samples) {
      if (coding_ == plain && size > 2) {
        std::reverse_copy(row, row + 3, colours);
        continue;
      }
      const std::uint32_t pixel = little_endian(row, size);
      for (int c = 0; c < samples; ++c) colours[c] = fields_[c].of(pixel);
    }
  }

  // Pairs of a count and a colour. A count of 0 starts a command. Pixels that no run covers have colour 0.
  template <typename Give>
  void decode_runs(Give give) const {
    enum Command { end_of_row = 0, end_of_picture = 1, jump = 2 };
    std::vector<std::uint8_t> row(page_.width);
    std::int64_t y = 0;
    std::size_t x = 0;
    Bytes rest = pixels_;
    const auto next = [&](std::size_t count) {
      if (count > rest.size()) refuse_bmp("it ends before its last row");
      return std::exchange(rest, rest.subspan(count)).first(count);
    };
    const auto go_down = [&](std::int64_t rows) {
      for (; rows > 0 && y < page_.height; --rows) {
        give(y++, row.data());
        std::ranges::fill(row, 0);
      }
    };
    // Writers code the padding of a row too.
    const auto put = [&](std::uint8_t byte, int index) {
      if (x < row.size()) row[x] = bits_ == 8 ? byte : (index % 2 == 0 ? byte >> 4 : byte & 15);
      ++x;
    };
    while (y < page_.height) {
      const Bytes pair = next(2);
      if (pair[0] > 0) {
        for (int i = 0; i < pair[0]; ++i) put(pair[1], i);
      } else if (pair[1] == end_of_row || pair[1] == end_of_picture) {
        go_down(pair[1] == end_of_row ? 1 : page_.height);
        x = 0;
      } else if (pair[1] == jump) {
        const Bytes way = next(2);
        x += way[0];
        go_down(way[1]);
      } else {
        const Bytes literal = next(round_up(divide_up(pair[1] * bits_, 8), 2));
        for (int i = 0; i < pair[1]; ++i) put(literal[i * bits_ / 8], i);
      }
    }
  }

  using Fields = std::array<BitField, 4>;

  Bytes file_;
  std::uint32_t header_bytes_;
  StoredPage page_;
  bool top_down_ = false;
  int bits_ = 0;
  std::uint32_t coding_ = plain;
  /// Red, green, blue and alpha.
  Fields fields_{};
  Bytes pixels_;
};

}  // namespace

std::unique_ptr<StoredPages> bmp_pages(const StoredFile& file) {
  return std::make_unique<BmpPages>(file);
}

}  // namespace pixkiln::io
