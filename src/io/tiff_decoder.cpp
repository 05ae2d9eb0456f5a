#include <fmt/format.h>

#include <cmath>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/inks.hpp"
#include "io/orientation.hpp"
#include "io/rows.hpp"
#include "io/tiff_bands.hpp"
#include "io/tiff_directories.hpp"

namespace pixkiln::io {
namespace {

using std::uint16_t;
using std::uint32_t;

struct TiffPageHandle : TiffHandle {
  TiffPageHandle(Bytes file, const TiffDirectory& page) : TiffHandle(file, page.start), directory(page) {
    if (field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        field<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
      set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }

  TiffDirectory directory;
};

// Nothing for those that only libtiff's own conversion to RGBA knows.
std::optional<ColourModel> colour_model(const TiffHandle& tiff, int samples) {
  const int compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE);
  const int grey = compression == COMPRESSION_CCITTFAX3 || compression == COMPRESSION_CCITTFAX4
                       ? PHOTOMETRIC_MINISWHITE
                       : PHOTOMETRIC_MINISBLACK;
  switch (tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC).value_or(samples >= 3 ? PHOTOMETRIC_RGB : grey)) {
    case PHOTOMETRIC_MINISWHITE:
      return ColourModel::inverted_grey;
    case PHOTOMETRIC_MINISBLACK:
      return ColourModel::grey;
    case PHOTOMETRIC_RGB:
      return ColourModel::rgb;
    case PHOTOMETRIC_PALETTE:
      return ColourModel::palette;
    case PHOTOMETRIC_SEPARATED:
      return ColourModel::cmyk;
    case PHOTOMETRIC_YCBCR:
      return compression == COMPRESSION_JPEG && samples == 3 ? std::optional(ColourModel::rgb) : std::nullopt;
    default:
      return std::nullopt;
  }
}

void read_palette(const TiffHandle& tiff, RowEncoding& encoding) {
  uint16_t* red = nullptr;
  uint16_t* green = nullptr;
  uint16_t* blue = nullptr;
  tiff.check(encoding.bits <= 16 && TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 1);
  const int count = 1 << encoding.bits;
  // Some old writers stored 8 bits where 16 belong.
  int all_bits = 0;
  for (int i = 0; i < count; ++i) all_bits |= red[i] | green[i] | blue[i];
  const int shift = all_bits > 255 ? 8 : 0;
  const auto narrow = [shift](uint16_t value) { return static_cast<std::uint8_t>(value >> shift); };
  for (int i = 0; i < count; ++i)
    encoding.palette.push_back({narrow(red[i]), narrow(green[i]), narrow(blue[i]), 255});
}

// OpenCV and others write RGBA without the tag that says so.
bool has_unstated_alpha(const TiffPageHandle& tiff) {
  return !tiff.directory.has_extra_samples_tag && tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 4 &&
         colour_model(tiff, 4) == ColourModel::rgb;
}

// An extra sample of no stated meaning may be anything: padding, infrared, or a spot colour.
void find_alpha(const TiffPageHandle& tiff, RowEncoding& encoding) {
  if (has_unstated_alpha(tiff)) encoding.alpha = Alpha::straight;
  uint16_t count = 0;
  uint16_t* kinds = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 1) return;
  for (int i = 0; i < std::min<int>(count, encoding.samples - colour_samples(encoding.model)); ++i) {
    if (kinds[i] == EXTRASAMPLE_UNSPECIFIED) continue;
    encoding.alpha = kinds[i] == EXTRASAMPLE_ASSOCALPHA ? Alpha::premultiplied : Alpha::straight;
    encoding.before_alpha = i;
    return;
  }
}

// A fourth sample that would hide the whole picture is padding.
void reveal_if_all_clear(HostImage& rgba) {
  const Shape& shape = rgba.shape();
  const std::size_t size = sample_bytes(shape.type);
  const auto alpha_at = [&](int x, int y) { return std::span(rgba.row(y) + (4 * x + 3) * size, size); };
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      if (std::ranges::any_of(alpha_at(x, y), [](std::uint8_t byte) { return byte != 0; })) return;
    }
  }
  const auto fill = [&]<typename T>(T opaque) {
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) rgba.row<T>(y)[4 * x + 3] = opaque;
    }
  };
  if (shape.type == Sample::u8) fill(std::uint8_t{0xff});
  if (shape.type == Sample::u16) fill(uint16_t{0xffff});
  if (shape.type == Sample::f32) fill(1.0F);
}

std::optional<RowEncoding> encoding_of(const TiffPageHandle& tiff) {
  const int samples = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(1);
  const auto model = colour_model(tiff, samples);
  if (!model) return std::nullopt;
  RowEncoding encoding{*model, tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1), samples};
  const auto format = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_INT) encoding.number = Number::signed_integer;
  if (format == SAMPLEFORMAT_IEEEFP) encoding.number = Number::floating;
  find_alpha(tiff, encoding);
  if (*model == ColourModel::palette) read_palette(tiff, encoding);
  return encoding;
}

Metadata stored_metadata(const TiffHandle& tiff) {
  Metadata metadata;
  const double x = tiff.field<float>(TIFFTAG_XRESOLUTION).value_or(0);
  const double y = tiff.field<float>(TIFFTAG_YRESOLUTION).value_or(x);
  metadata.resolution =
      resolution_in(tiff.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT).value_or(RESUNIT_INCH), x, y);
  const auto left = tiff.field<float>(TIFFTAG_XPOSITION);
  const auto top = tiff.field<float>(TIFFTAG_YPOSITION);
  if ((left || top) && x > 0 && y > 0) {
    const auto pixels = [](double place) {
      return static_cast<int>(
          std::lround(std::fmax(std::fmin(place, 2.0 * max_position), -2.0 * max_position)));
    };
    metadata.position = Point{pixels(left.value_or(0) * x), pixels(top.value_or(0) * y)};
  }
  uint32_t size = 0;
  void* profile = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) == 1)
    set_profile(metadata, profile, size);
  return metadata;
}

Metadata metadata_of(const TiffPageHandle& tiff) {
  Metadata metadata = without_ink_profile(stored_metadata(tiff));
  read_exif_of_tiff(tiff.bytes(), tiff.directory.start, metadata);
  uint32_t size = 0;
  const std::uint8_t* packet = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_XMLPACKET, &size, &packet) == 1) read_xmp({packet, size}, metadata);
  return metadata;
}

RowDecoder row_decoder(const TiffPageHandle& tiff) {
  return {encoding_of(tiff).value_or(RowEncoding{.model = ColourModel::rgb, .samples = 4}),
          tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0),
          tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH).value_or(0)};
}

int orientation_of(const TiffHandle& tiff) {
  return tiff.field<uint16_t>(TIFFTAG_ORIENTATION).value_or(ORIENTATION_TOPLEFT);
}

HostImage decode_through_rgba(TiffPageHandle& tiff) {
  RowDecoder rows = row_decoder(tiff);
  const int width = rows.shape().width;
  const int height = rows.shape().height;
  const Scratch rgba(new std::uint8_t[std::size_t{4} * width * height]);
  // Asking for the file's own orientation leaves the pixels as they are stored.
  tiff.check_decoding([&] {
    return TIFFReadRGBAImageOriented(tiff.get(), width, height, reinterpret_cast<uint32_t*>(rgba.get()),
                                     orientation_of(tiff), 1) == 1;
  });
  HostImage image(rows.shape());
  for (int y = 0; y < image.shape().height; ++y)
    rows.decode(rgba.get() + std::size_t{4} * width * y, image.row(y));
  return image;
}

class TiffDecoder : public Decoder {
 public:
  explicit TiffDecoder(Input file) : file_(std::move(file)), pages_(find_tiff_pages(file_.bytes())) {}

  [[nodiscard]] int pages() const override { return static_cast<int>(pages_.size()); }

  [[nodiscard]] PageInfo describe(int page) const override {
    TiffPageHandle tiff(file_.bytes(), pages_[page]);
    PageInfo info{row_decoder(tiff).shape(), metadata_of(tiff)};
    check_bands(tiff, info.shape);
    if (encoding_of(tiff) && !has_unstated_alpha(tiff)) info.row_unit = band_rows(tiff, info.shape);
    return upright(std::move(info), orientation_of(tiff));
  }

  [[nodiscard]] HostImage decode(int page) const override { return decode_rows(page, 0, max_side); }

  [[nodiscard]] HostImage decode_with(int page, const ReadOptions& options) const override {
    return decode_part(page, 0, max_side, options);
  }

  [[nodiscard]] Palette palette(int page) const override {
    return row_decoder(TiffPageHandle(file_.bytes(), pages_[page])).encoding().palette;
  }

  [[nodiscard]] HostImage decode_rows(int page, int top, int count) const override {
    return decode_part(page, top, count, {});
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (pages_[0].reduced && pages_[0].has_subimages)
      return {"only its preview is read, as of a camera's raw file; save the full picture as a plain TIFF"};
    if (!pages_[0].has_inks) return {};
    const TiffPageHandle tiff(file_.bytes(), pages_[0]);
    RowDecoder rows = row_decoder(tiff);
    return apply_ink_profile(stored_metadata(tiff), rows);
  }

  [[nodiscard]] bool has_unread_channels(int page) const override {
    const std::optional<RowEncoding> encoding = encoding_of(TiffPageHandle(file_.bytes(), pages_[page]));
    return encoding &&
           encoding->samples > colour_samples(encoding->model) + (encoding->alpha == Alpha::none ? 0 : 1);
  }

 private:
  [[nodiscard]] HostImage decode_part(int page, int top, int count, const ReadOptions& options) const {
    TiffPageHandle tiff(file_.bytes(), pages_[page]);
    check_bands(tiff, row_decoder(tiff).shape());
    // A page that lies on its side has other rows than those asked for, and comes whole.
    if (orientation_of(tiff) >= ORIENTATION_LEFTTOP) count = max_side;
    HostImage image = encoding_of(tiff) ? decode_bands(tiff, top, count, options) : decode_through_rgba(tiff);
    if (has_unstated_alpha(tiff)) reveal_if_all_clear(image);
    image.metadata = metadata_of(tiff);
    return upright(std::move(image), orientation_of(tiff));
  }

  // On all cores, each with a handle of its own.
  [[nodiscard]] HostImage decode_bands(const TiffPageHandle& tiff, int first, int count,
                                       const ReadOptions& options) const {
    RowDecoder decoder = row_decoder(tiff);
    if (options.indices) decoder.keep_indices();
    if (decoder.has_inks()) apply_ink_profile(stored_metadata(tiff), decoder);
    const Shape& whole = decoder.shape();
    const int height = std::min(count, whole.height - first);
    HostImage image(with_size(whole, whole.width, height));
    const int band_height = band_rows(tiff, whole);
    constexpr std::size_t bytes_worth_a_handle = 1 << 20;
    // A few for each core even out their pace, and each handle reads the list of all strips.
    constexpr int most_parts_a_core = 4;
    const int bands = divide_up(height, band_height);
    const int bands_a_part =
        std::max(static_cast<int>(divide_up(bytes_worth_a_handle, image.stride() * band_height)),
                 divide_up(bands, most_parts_a_core * core_count()));
    share_out(divide_up(bands, bands_a_part), [&](std::size_t part) {
      TiffPageHandle own(file_.bytes(), tiff.directory);
      BandReader reader(own, whole);
      RowDecoder rows = decoder;
      const int first_band = static_cast<int>(part) * bands_a_part;
      for (int band = first_band; band < std::min(first_band + bands_a_part, bands); ++band) {
        const int top = band * band_height;
        const int here = std::min(band_height, height - top);
        reader.read(first + top, here);
        for (int y = 0; y < here; ++y) rows.decode(reader.row(y), image.row(top + y));
      }
    });
    return image;
  }

  Input file_;
  std::vector<TiffDirectory> pages_;
};

}  // namespace

std::unique_ptr<Decoder> open_tiff(Input file) {
  return std::make_unique<TiffDecoder>(std::move(file));
}

}  // namespace pixkiln::io
