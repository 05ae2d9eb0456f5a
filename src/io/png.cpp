#include <fmt/core.h>
#include <spng.h>

#include <cmath>
#include <cstring>

#include "base/layout.hpp"
#include "io/formats.hpp"
#include "io/orientation.hpp"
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
    metadata.position = Point{offset.x, offset.y};
  }
  if (spng_iccp profile{}; spng_get_iccp(png, &profile) == 0)
    set_profile(metadata, profile.profile, profile.profile_len);
  return metadata;
}

}  // namespace

HostImage decode_png(Bytes file) {
  const Png png = start(0);
  check(spng_set_png_buffer(png.get(), file.data(), file.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(png.get(), &header));
  RowDecoder rows(encoding_of(png.get(), header), header.width, header.height);

  std::size_t size = 0;
  check(spng_decoded_image_size(png.get(), SPNG_FMT_PNG, &size));
  // Interlaced rows are put together with OR. calloc's pages cost nothing until data arrives for them.
  const std::unique_ptr<std::uint8_t, void (*)(void*)> stored(
      static_cast<std::uint8_t*>(std::calloc(size, 1)), std::free);
  if (!stored) throw std::bad_alloc();
  check(spng_decode_image(png.get(), stored.get(), size, SPNG_FMT_PNG, 0));
  HostImage image(rows.shape());
  for (int y = 0; y < image.shape().height; ++y)
    rows.decode(stored.get() + size / header.height * y, image.row(y));

  // Tags may follow the pixels. Those are whole by now, so damage further on is of no concern.
  spng_decode_chunks(png.get());
  image.metadata = metadata_of(png.get());
  spng_exif exif{};
  if (spng_get_exif(png.get(), &exif) != 0) return image;
  return apply_exif(std::move(image), {reinterpret_cast<const std::uint8_t*>(exif.data), exif.length});
}

void encode_png(const PixelView& pixels, const Metadata& metadata, OutputFile& file) {
  const auto written = [&](int status) {
    if (std::ferror(file.stream()) != 0) throw_system_error(file.name(), "write");
    if (status != 0 && status != SPNG_EOI)
      throw FileError(fmt::format("{}: cannot write: {}", file.name(), spng_strerror(status)));
  };
  const Shape& shape = pixels.shape;
  const bool bits = shape.type == Sample::bit;
  const Png png = start(SPNG_CTX_ENCODER);
  written(spng_set_png_file(png.get(), file.stream()));
  spng_ihdr header{};
  header.width = shape.width;
  header.height = shape.height;
  header.bit_depth = bits ? 1 : 8 * sample_bytes(shape.type);
  header.color_type = (shape.channels > 2 ? 2 : 0) | (has_alpha(shape) ? 4 : 0);
  written(spng_set_ihdr(png.get(), &header));
  if (metadata.resolution) {
    const auto per_metre = [](double dpi) {
      return static_cast<std::uint32_t>(std::min(dpi / metres_per_inch + 0.5, 2e9));
    };
    spng_phys density{per_metre(metadata.resolution->x), per_metre(metadata.resolution->y), 1};
    written(spng_set_phys(png.get(), &density));
  }
  if (metadata.position && *metadata.position != Point{}) {
    spng_offs offset{metadata.position->x, metadata.position->y, 0};
    written(spng_set_offs(png.get(), &offset));
  }
  const Bytes fitting = fitting_profile(metadata, shape);
  std::vector<char> profile_bytes(fitting.begin(), fitting.end());
  if (!fitting.empty()) {
    spng_iccp profile{"ICC profile", profile_bytes.size(), profile_bytes.data()};
    written(spng_set_iccp(png.get(), &profile));
  }

  written(
      spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  std::vector<std::uint8_t> packed(divide_up(shape.width, 8));
  for (int y = 0; y < shape.height; ++y) {
    if (bits) bits_to_bytes(pixels.row<std::uint32_t>(y), shape.width, true, packed.data());
    written(spng_encode_row(png.get(), bits ? packed.data() : pixels.row(y),
                            bits ? packed.size() : shape.row_bytes()));
  }
}

}  // namespace pixkiln::io
