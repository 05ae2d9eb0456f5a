#include <fmt/format.h>
#include <spng.h>

#include <cmath>

#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/orientation.hpp"
#include "io/png_chunks.hpp"
#include "io/rows.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

using Png = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;
constexpr double metres_per_inch = 0.0254;

Png start(int flags) {
  Png png(spng_ctx_new(flags), spng_ctx_free);
  if (!png) throw std::bad_alloc();
  return png;
}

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

// PNG counts whole pixels a metre, so 300 dpi comes back as 299.9994 unless it is recognised.
double per_inch(std::uint32_t per_metre) {
  const double whole = std::round(per_metre * metres_per_inch);
  return std::abs(whole / metres_per_inch - per_metre) < 1 ? whole : per_metre * metres_per_inch;
}

Metadata metadata_of(spng_ctx* png) {
  Metadata metadata;
  if (spng_phys density{}; spng_get_phys(png, &density) == 0 && density.unit_specifier == 1) {
    metadata.resolution = resolution_in(2, per_inch(density.ppu_x), per_inch(density.ppu_y));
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
    metadata = metadata_of(png.get());
    orientation = read_exif(chunks.exif(), metadata);
  }

  PngChunks chunks;
  Png png = start(0);
  std::optional<RowDecoder> rows;
  Metadata metadata;
  int orientation = 1;
};

class PngDecoder : public Decoder {
 public:
  explicit PngDecoder(MappedFile file) : file_(std::move(file)) {}

  [[nodiscard]] PageInfo describe(int /*page*/) const override {
    const PngHead head(file_.bytes());
    return upright(PageInfo{head.rows->shape(), head.metadata}, head.orientation);
  }

  [[nodiscard]] HostImage decode(int /*page*/) const override {
    PngHead head(file_.bytes());
    head.chunks.verify();
    std::size_t size = 0;
    check(spng_decoded_image_size(head.png.get(), SPNG_FMT_PNG, &size));
    // Interlaced rows are put together with OR. calloc's pages cost nothing until data arrives for them.
    const std::unique_ptr<std::uint8_t, void (*)(void*)> stored(
        static_cast<std::uint8_t*>(std::calloc(size, 1)), std::free);
    if (!stored) throw std::bad_alloc();
    check(spng_decode_image(head.png.get(), stored.get(), size, SPNG_FMT_PNG, 0));
    HostImage image(head.rows->shape());
    const int height = image.shape().height;
    for (int y = 0; y < height; ++y) head.rows->decode(stored.get() + size / height * y, image.row(y));
    image.metadata = head.metadata;
    return upright(std::move(image), head.orientation);
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (!PngChunks(file_.bytes()).is_animated()) return {};
    return {"this is an animation, and only its first picture is read"};
  }

 private:
  MappedFile file_;
};

class PngEncoder : public RowEncoder {
 public:
  PngEncoder(const Shape& shape, const Metadata& metadata, OutputFile& file) : file_(file) {
    written(spng_set_png_file(png_.get(), file.stream()));
    spng_ihdr header{};
    header.width = shape.width;
    header.height = shape.height;
    header.bit_depth = shape.type == Sample::bit ? 1 : 8 * sample_bytes(shape.type);
    header.color_type = (shape.channels > 2 ? 2 : 0) | (has_alpha(shape) ? 4 : 0);
    written(spng_set_ihdr(png_.get(), &header));
    if (metadata.resolution) {
      const auto per_metre = [](double dpi) {
        return static_cast<std::uint32_t>(std::min(dpi / metres_per_inch + 0.5, 2e9));
      };
      spng_phys density{per_metre(metadata.resolution->x), per_metre(metadata.resolution->y), 1};
      written(spng_set_phys(png_.get(), &density));
    }
    if (metadata.position && *metadata.position != Point{}) {
      spng_offs offset{metadata.position->x, metadata.position->y, 0};
      written(spng_set_offs(png_.get(), &offset));
    }
    const Bytes fitting = fitting_profile(metadata, shape);
    profile_.assign(fitting.begin(), fitting.end());
    if (!fitting.empty()) {
      spng_iccp profile{"ICC profile", profile_.size(), profile_.data()};
      written(spng_set_iccp(png_.get(), &profile));
    }
    written(spng_encode_image(png_.get(), nullptr, 0, SPNG_FMT_PNG,
                              SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  }

  void add(const PixelView& rows) override {
    const Shape& shape = rows.shape;
    const bool bits = shape.type == Sample::bit;
    std::vector<std::uint8_t> packed(divide_up(shape.width, 8));
    for (int y = 0; y < shape.height; ++y) {
      if (bits) bits_to_bytes(rows.row<std::uint32_t>(y), shape.width, true, packed.data());
      written(spng_encode_row(png_.get(), bits ? packed.data() : rows.row(y),
                              bits ? packed.size() : shape.row_bytes()));
    }
  }

 private:
  void written(int status) const {
    if (std::ferror(file_.stream()) != 0) throw_system_error(file_.name(), "write");
    if (status != 0 && status != SPNG_EOI)
      throw FileError(fmt::format("{}: cannot write: {}", file_.name(), spng_strerror(status)));
  }

  OutputFile& file_;
  std::vector<char> profile_;
  Png png_ = start(SPNG_CTX_ENCODER);
};

}  // namespace

std::unique_ptr<Decoder> open_png(MappedFile file) {
  return std::make_unique<PngDecoder>(std::move(file));
}

std::unique_ptr<RowEncoder> start_png(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& /*options*/, OutputFile& file) {
  return std::make_unique<PngEncoder>(shape, metadata, file);
}

}  // namespace pixkiln::io
