#include <fmt/format.h>
#include <spng.h>

#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/deflate.hpp"
#include "io/orientation.hpp"
#include "io/png_chunks.hpp"
#include "io/png_filters.hpp"
#include "io/rows.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

using Png = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

void check(int status) {
  if (status != 0) throw BadFile(fmt::format("the PNG is damaged or cut short: {}", spng_strerror(status)));
}

RowEncoding encoding_of(spng_ctx* png, const spng_ihdr& header) {
  const bool colour = (header.color_type & 2) != 0;
  const bool alpha = (header.color_type & 4) != 0;
  spng_trns transparency{};
  const bool transparent = !alpha && spng_get_trns(png, &transparency) == 0;
  if (header.color_type == SPNG_COLOR_TYPE_INDEXED) {
    RowEncoding encoding{.model = ColourModel::palette, .bits = header.bit_depth};
    spng_plte palette{};
    check(spng_get_plte(png, &palette));
    for (std::uint32_t i = 0; i < palette.n_entries; ++i) {
      const std::uint8_t opacity =
          transparent && i < transparency.n_type3_entries ? transparency.type3_alpha[i] : 255;
      encoding.palette.push_back(
          {palette.entries[i].red, palette.entries[i].green, palette.entries[i].blue, opacity});
    }
    return encoding;
  }
  RowEncoding encoding{colour ? ColourModel::rgb : ColourModel::grey, header.bit_depth,
                       (colour ? 3 : 1) + (alpha ? 1 : 0), alpha ? Alpha::straight : Alpha::none};
  if (transparent)
    encoding.key = {colour ? transparency.red : transparency.gray, transparency.green, transparency.blue};
  return encoding;
}

Metadata metadata_of(spng_ctx* png) {
  Metadata metadata;
  if (spng_phys density{}; spng_get_phys(png, &density) == 0 && density.unit_specifier == 1) {
    metadata.resolution = resolution_in(2, whole_per_inch(density.ppu_x), whole_per_inch(density.ppu_y));
  }
  if (spng_offs offset{}; spng_get_offs(png, &offset) == 0 && offset.unit_specifier == 0) {
    const auto near = [](int place) { return std::clamp(place, -2 * max_position, 2 * max_position); };
    metadata.position = Point{near(offset.x), near(offset.y)};
  }
  if (spng_iccp profile{}; spng_get_iccp(png, &profile) == 0)
    set_profile(metadata, profile.profile, profile.profile_len);
  return metadata;
}

// All that comes before the pixels.
struct PngHead {
  explicit PngHead(Bytes file) : chunks(file) {
    if (!png) throw std::bad_alloc();
    const auto feed = [](spng_ctx* /*png*/, void* source, void* to, std::size_t size) -> int {
      return static_cast<PngChunks*>(source)->read({static_cast<std::uint8_t*>(to), size}) ? 0 : SPNG_IO_EOF;
    };
    check(spng_set_png_stream(png.get(), feed, &chunks));
    // A profile is deflated too, and a small file could make gigabytes of it.
    const std::size_t most_metadata = (std::size_t{64} << 20) + file.size();
    check(spng_set_chunk_limits(png.get(), std::min<std::size_t>(most_metadata, INT32_MAX), most_metadata));
    spng_ihdr header{};
    check(spng_get_ihdr(png.get(), &header));
    check_size(header.width, header.height);
    require_bytes("PNG", file,
                  std::size_t{header.width} * header.height * header.bit_depth / 8 / best_deflate_ratio);
    rows.emplace(encoding_of(png.get(), header), header.width, header.height);
    interlaced = header.interlace_method != 0;
    metadata = metadata_of(png.get());
    orientation = read_exif(chunks.exif(), metadata);
    read_xmp(chunks.xmp(), metadata);
  }

  PngChunks chunks;
  Png png{spng_ctx_new(0), spng_ctx_free};
  std::optional<RowDecoder> rows;
  Metadata metadata;
  int orientation = 1;
  bool interlaced = false;
};

// The usual PNG is inflated into the end of the image's own memory, and each row then moves up to its place.
// False if the data is at all odd.
bool decode_in_place(PngHead& head, HostImage& image) {
  const RowEncoding& encoding = head.rows->encoding();
  const std::size_t pixel_bits = std::size_t{1} * encoding.bits * encoding.samples;
  const std::size_t height = image.shape().height;
  const PngRowLayout layout{divide_up<std::size_t>(pixel_bits * image.shape().width, 8),
                            divide_up<std::size_t>(pixel_bits, 8)};
  if (head.interlaced || layout.bytes > image.stride()) return false;
  const std::span stored(image.row(0) + (image.stride() - layout.bytes) * height,
                         (layout.bytes + 1) * height);
  std::vector<std::uint8_t> joined;
  if (inflate_whole(head.chunks.pixel_stream(joined), stored) != stored.size()) return false;

  std::vector<std::uint8_t> above(layout.bytes + png_row_margin);
  std::vector<std::uint8_t> row = above;
  for (int y = 0; y < image.shape().height; ++y) {
    unfilter_png_row(layout, &stored[(layout.bytes + 1) * y], above.data(), row.data());
    if (encoding.bits == 16) swap_byte_pairs(above = row);
    head.rows->decode(encoding.bits == 16 ? above.data() : row.data(), image.row(y));
    std::swap(above, row);
  }
  return true;
}

void decode_by_spng(PngHead& head, HostImage& image) {
  std::size_t size = 0;
  check(spng_decoded_image_size(head.png.get(), SPNG_FMT_PNG, &size));
  // Interlaced rows are put together with OR. calloc's pages cost nothing until data arrives for them.
  const std::unique_ptr<std::uint8_t, void (*)(void*)> stored(
      static_cast<std::uint8_t*>(std::calloc(size, 1)), std::free);
  if (!stored) throw std::bad_alloc();
  check(spng_decode_image(head.png.get(), stored.get(), size, SPNG_FMT_PNG, 0));
  const int height = image.shape().height;
  for (int y = 0; y < height; ++y) head.rows->decode(stored.get() + size / height * y, image.row(y));
}

class PngDecoder : public Decoder {
 public:
  explicit PngDecoder(Input file) : file_(std::move(file)) {}

  [[nodiscard]] PageInfo describe(int /*page*/) const override {
    const PngHead head(file_.bytes());
    return upright(PageInfo{head.rows->shape(), head.metadata}, head.orientation);
  }

  [[nodiscard]] HostImage decode(int page) const override { return decode_with(page, {}); }

  [[nodiscard]] HostImage decode_with(int /*page*/, const ReadOptions& options) const override {
    PngHead head(file_.bytes());
    head.chunks.verify();
    if (options.indices) head.rows->keep_indices();
    HostImage image(head.rows->shape());
    if (!decode_in_place(head, image)) decode_by_spng(head, image);
    image.metadata = head.metadata;
    return upright(std::move(image), head.orientation);
  }

  [[nodiscard]] Palette palette(int /*page*/) const override {
    return PngHead(file_.bytes()).rows->encoding().palette;
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (!PngChunks(file_.bytes()).is_animated()) return {};
    return {animation_notice};
  }

 private:
  Input file_;
};

}  // namespace

std::unique_ptr<Decoder> open_png(Input file) {
  return std::make_unique<PngDecoder>(std::move(file));
}

}  // namespace pixkiln::io
