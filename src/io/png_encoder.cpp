// Strips of rows are filtered and deflated on all cores. Their size is fixed, so the file does not depend on
// how many there are.
#include <libdeflate.h>
#include <zlib.h>

#include <cstring>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/deflate.hpp"
#include "io/orientation.hpp"
#include "io/png_chunks.hpp"
#include "io/png_filters.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {
namespace {

class NewChunk {
 public:
  explicit NewChunk(std::string_view type) : bytes_(4) { add(type); }

  NewChunk& add(Bytes bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return *this;
  }
  NewChunk& add(std::string_view text) {
    return add({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }
  NewChunk& add_byte(int byte) { return add(std::array{static_cast<std::uint8_t>(byte)}); }
  NewChunk& add_word(std::uint32_t word) {
    return add(std::bit_cast<std::array<std::uint8_t, 4>>(__builtin_bswap32(word)));
  }
  NewChunk& end_zlib_stream(std::uint32_t checksum) { return add(last_deflate_block).add_word(checksum); }

  // With its length and checksum.
  std::vector<std::uint8_t> finish() {
    const std::uint32_t length = __builtin_bswap32(bytes_.size() - 8);
    std::memcpy(bytes_.data(), &length, sizeof length);
    add_word(libdeflate_crc32(0, &bytes_[4], bytes_.size() - 4));
    return std::move(bytes_);
  }

 private:
  std::vector<std::uint8_t> bytes_;
};

std::uint32_t zlib_checksum(Bytes bytes) {
  return libdeflate_adler32(1, bytes.data(), bytes.size());
}

struct PngStrip {
  std::vector<std::uint8_t> chunk;
  /// Of the filtered rows.
  std::uint32_t checksum = 0;
  std::size_t bytes = 0;
};

class PngEncoder : public RowEncoder {
 public:
  PngEncoder(const Shape& shape, const Metadata& metadata, const WriteOptions& options, Output file)
      : shape_(shape),
        layout_{is_bits() ? divide_up<std::size_t>(shape.width, 8) : shape.row_bytes(), pixel_bytes(shape)},
        level_(options.level),
        file_(std::move(file)),
        last_row_(new_row()) {
    file_.write("\x89PNG\r\n\x1a\n");
    const int depth = is_bits() ? 1 : static_cast<int>(8 * sample_bytes(shape.type));
    const int colour_type = (shape.channels > 2 ? 2 : 0) | (has_alpha(shape) ? 4 : 0);
    write(NewChunk("IHDR")
              .add_word(shape.width)
              .add_word(shape.height)
              .add_byte(depth)
              .add_byte(colour_type)
              .add(std::array<std::uint8_t, 3>{}));
    describe(metadata);
  }

  void add(const PixelView& rows) override {
    // Each strip starts its search for repeats anew, which costs little at this size.
    constexpr std::size_t strip_bytes = 384 << 10;
    const auto strip_rows = static_cast<int>(divide_up(strip_bytes, layout_.bytes));
    const int count = divide_up(rows.shape.height, strip_rows);
    // So many wait in memory for their turn.
    const int at_once = 16 * core_count();
    for (int first = 0; first < count; first += at_once) {
      std::vector<PngStrip> strips(std::min(at_once, count - first));
      share_out(strips.size(), [&](std::size_t number) {
        const int top = (first + static_cast<int>(number)) * strip_rows;
        strips[number] = compress(rows, top, std::min(strip_rows, rows.shape.height - top));
      });
      for (const PngStrip& strip : strips) {
        file_.write(text_of(strip.chunk));
        checksum_ = adler32_combine(checksum_, strip.checksum, static_cast<z_off_t>(strip.bytes));
      }
    }
    store(rows.row(rows.shape.height - 1), last_row_);
    rows_done_ += rows.shape.height;
    if (rows_done_ < shape_.height) return;
    write(NewChunk("IDAT").end_zlib_stream(checksum_));
    file_.write(text_of(NewChunk("IEND").finish()));
  }

 private:
  /// As the file has it, between margins of zeros.
  using Row = std::vector<std::uint8_t>;

  [[nodiscard]] bool is_bits() const { return shape_.type == Sample::bit; }
  [[nodiscard]] Row new_row() const { return Row(layout_.bytes + 2 * png_row_margin); }
  void write(NewChunk& chunk) const { file_.write(text_of(chunk.finish())); }

  void describe(const Metadata& metadata) const {
    if (const Bytes profile = fitting_profile(metadata, shape_); !profile.empty()) {
      write(NewChunk("iCCP")
                .add("ICC profile")
                .add_byte(0)
                .add_byte(0)
                .add(zlib_head)
                .add(deflate_piece(profile, std::nullopt))
                .end_zlib_stream(zlib_checksum(profile)));
    }
    if (const auto& resolution = metadata.resolution) {
      const auto per_metre = [](double dpi) {
        return static_cast<std::uint32_t>(std::min(dpi / metres_per_inch + 0.5, 2e9));
      };
      write(
          NewChunk("pHYs").add_word(per_metre(resolution->x)).add_word(per_metre(resolution->y)).add_byte(1));
    }
    if (const auto& position = metadata.position; position && *position != Point{})
      write(NewChunk("oFFs").add_word(position->x).add_word(position->y).add_byte(0));
    if (const std::vector<std::uint8_t> exif = exif_to_write(metadata, shape_); !exif.empty())
      write(NewChunk("eXIf").add(exif));
    // The word says that it is not deflated and has no language.
    if (metadata.xmp) write(NewChunk("iTXt").add(png_xmp_keyword).add_word(0).add(*metadata.xmp));
  }

  void store(const std::uint8_t* pixels, Row& row) const {
    std::uint8_t* to = &row[png_row_margin];
    if (is_bits())
      return bits_to_bytes(reinterpret_cast<const std::uint32_t*>(pixels), shape_.width, true, to);
    std::memcpy(to, pixels, layout_.bytes);
    if (shape_.type == Sample::u16) swap_byte_pairs({to, layout_.bytes});
  }

  [[nodiscard]] PngStrip compress(const PixelView& rows, int top, int count) const {
    Row above = last_row_;
    Row row = new_row();
    if (top > 0) store(rows.row(top - 1), above);
    std::vector<std::uint8_t> filtered((layout_.bytes + 1) * count + png_row_margin);
    for (int y = 0; y < count; ++y, std::swap(row, above)) {
      store(rows.row(top + y), row);
      std::uint8_t* to = &filtered[(layout_.bytes + 1) * y];
      if (is_bits() || level_ == 0) {
        std::memcpy(to + 1, &row[png_row_margin], layout_.bytes);
      } else {
        filter_png_row(layout_, &row[png_row_margin], &above[png_row_margin], to);
      }
    }
    filtered.resize(filtered.size() - png_row_margin);
    NewChunk chunk("IDAT");
    if (rows_done_ + top == 0) chunk.add(zlib_head);
    return {chunk.add(deflate_piece(filtered, level_)).finish(), zlib_checksum(filtered), filtered.size()};
  }

  Shape shape_;
  PngRowLayout layout_;
  std::optional<int> level_;
  Output file_;
  Row last_row_;
  int rows_done_ = 0;
  std::uint32_t checksum_ = 1;
};

}  // namespace

std::unique_ptr<RowEncoder> start_png(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& options, const Output& file) {
  return std::make_unique<PngEncoder>(shape, metadata, options, file);
}

}  // namespace pixkiln::io
