#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstring>

// After <cstdio>, which it needs.
#include <jpeglib.h>
// Its numbers depend on the version that jpeglib.h defines.
#include <jerror.h>

#include "base/layout.hpp"
#include "io/codecs.hpp"
#include "io/inks.hpp"
#include "io/jpeg_scan.hpp"
#include "io/orientation.hpp"
#include "io/rows.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

// libjpeg only warns of damage, and goes on with grey or shifted blocks.
bool warns_of_lost_pixels(j_common_ptr common) {
  constexpr std::array<int, 6> losses{JWRN_JPEG_EOF,       JWRN_HIT_MARKER,  JWRN_HUFF_BAD_CODE,
                                      JWRN_ARITH_BAD_CODE, JWRN_MUST_RESYNC, JWRN_BOGUS_PROGRESSION};
  if (common->err->msg_code != JWRN_EXTRANEOUS_DATA)
    return std::ranges::count(losses, common->err->msg_code) > 0;
  // Data that is left over after a scan shows that the decoder lost its way, unless it is padding.
  const auto* decoder = reinterpret_cast<j_decompress_ptr>(common);
  const auto count = static_cast<unsigned>(common->err->msg_parm.i[0]);
  if (decoder->input_scan_number == 0 || count <= most_jpeg_slack) return false;
  const JOCTET* end = decoder->src->next_input_byte;
  return std::any_of(end - (count - most_jpeg_slack), end, [&](JOCTET byte) { return byte != end[-1]; });
}

// A libjpeg object whose errors, which may not pass through C as exceptions, come back by longjmp.
template <typename Codec>
class Jpeg {
 public:
  Jpeg() {
    codec.err = jpeg_std_error(&errors_);
    codec.client_data = this;
    errors_.error_exit = fail;
    errors_.emit_message = [](j_common_ptr common, int level) {
      if (level < 0 && warns_of_lost_pixels(common)) fail(common);
    };
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec)); }

  /// `calls` must hold nothing that has a destructor.
  template <typename Calls>
  void attempt(Calls calls) {
    if (setjmp(escape_) == 0) return calls();
    if (errors_.msg_code == JERR_IMAGE_TOO_BIG) check_size(codec.image_width, codec.image_height);
    throw BadFile(fmt::format("the JPEG is damaged, cut short or of a rare kind: {}", message_.data()));
  }

  /// Whether the last attempt failed at the end of the file.
  [[nodiscard]] bool ran_out() const { return errors_.msg_code == JWRN_JPEG_EOF; }

  Codec codec{};

 private:
  [[noreturn]] static void fail(j_common_ptr common) {
    auto* self = static_cast<Jpeg*>(common->client_data);
    common->err->format_message(common, self->message_.data());
    std::longjmp(self->escape_, 1);
  }

  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

RowEncoding encoding_of(const jpeg_decompress_struct& jpeg) {
  // Adobe's programs store CMYK inverted, and say so by their marker.
  const ColourModel cmyk = jpeg.saw_Adobe_marker != 0 ? ColourModel::inverted_cmyk : ColourModel::cmyk;
  if (jpeg.num_components == 4) return {.model = cmyk, .samples = 4};
  return {.model = jpeg.num_components == 3 ? ColourModel::rgb : ColourModel::grey,
          .samples = jpeg.num_components};
}

constexpr std::string_view xmp_label{"http://ns.adobe.com/xap/1.0/\0", 29};

// The rest of the first segment that starts so.
Bytes segment_after(std::string_view label, const jpeg_decompress_struct& jpeg) {
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const Bytes segment(marker->data, marker->data_length);
    if (text_of(segment).starts_with(label)) return segment.subspan(label.size());
  }
  return {};
}

// Whether the scans so far make the whole picture. Huffman codes show by themselves if a scan ends early.
// Arithmetic codes do not, since they go on with zeros.
bool has_all_scans(const jpeg_decompress_struct& jpeg) {
  for (int c = 0; c < jpeg.num_components; ++c) {
    // libjpeg takes a component's table when it first meets the component in a scan.
    if (jpeg.comp_info[c].quant_table == nullptr) return false;
    const auto lacks_bits = [](int missing) { return missing != 0; };
    if (jpeg.progressive_mode != FALSE && std::ranges::any_of(jpeg.coef_bits[c], lacks_bits)) return false;
  }
  return jpeg.arith_code == FALSE;
}

// All that comes before the pixels.
struct JpegHead {
  explicit JpegHead(Bytes file) {
    jpeg_decompress_struct& codec = jpeg.codec;
    JOCTET* profile = nullptr;
    unsigned profile_size = 0;
    jpeg.attempt([&] {
      jpeg_create_decompress(&codec);
      jpeg_mem_src(&codec, file.data(), file.size());
      jpeg_save_markers(&codec, JPEG_APP0 + 1, 0xffff);
      jpeg_save_markers(&codec, JPEG_APP0 + 2, 0xffff);
      jpeg_read_header(&codec, TRUE);
      jpeg_read_icc_profile(&codec, &profile, &profile_size);
    });
    const std::unique_ptr<JOCTET, void (*)(void*)> owned(profile, std::free);
    if (owned) set_profile(metadata, profile, profile_size);
    rows.emplace(encoding_of(codec), codec.image_width, codec.image_height);
    // Huffman codes spend at least a bit on each block of 64 pixels.
    if (codec.arith_code == FALSE)
      require_bytes("JPEG", file, std::size_t{codec.image_width} * codec.image_height / 512);
    // JFIF numbers its units one lower than TIFF.
    metadata.resolution = resolution_in(codec.density_unit + 1, codec.X_density, codec.Y_density);
    orientation = read_exif(segment_after(exif_label, codec), metadata);
    read_xmp(segment_after(xmp_label, codec), metadata);
  }

  // libjpeg can leave out a block's finer coefficients, which is fastest for these shares.
  void shrink(const ReadOptions& options) {
    jpeg_decompress_struct& codec = jpeg.codec;
    const Shape seen = upright(PageInfo{rows->shape(), {}}, orientation).shape;
    for (const int divisor : {8, 4, 2}) {
      if (seen.width / divisor < options.min_width || seen.height / divisor < options.min_height) continue;
      codec.scale_num = 1;
      codec.scale_denom = divisor;
      jpeg.attempt([&] { jpeg_calc_output_dimensions(&codec); });
      rows.emplace(encoding_of(codec), codec.output_width, codec.output_height);
      metadata = scaled(metadata, 1.0 / divisor, 1.0 / divisor);
      return;
    }
  }

  Jpeg<jpeg_decompress_struct> jpeg;
  std::optional<RowDecoder> rows;
  Metadata metadata;
  int orientation = 1;
};

// A download that was stopped may leave zeros in place of the rest, and those decode without an error.
bool ends_in_zeros(Bytes file) {
  constexpr std::size_t too_many_for_chance = 4;
  return std::ranges::count(file.last(too_many_for_chance), 0) == too_many_for_chance;
}

enum class EndMarker { own, added };

HostImage decode_scans(JpegHead& head, EndMarker end) {
  jpeg_decompress_struct& codec = head.jpeg.codec;
  HostImage image(head.rows->shape());
  const bool is_direct = codec.num_components == image.shape().channels;
  std::vector<std::uint8_t> stored(is_direct ? 0 : std::size_t{codec.image_width} * codec.num_components);
  const JOCTET* first_scan = codec.src->next_input_byte;
  head.jpeg.attempt([&] {
    jpeg_start_decompress(&codec);
    for (int y = 0; y < image.shape().height; ++y) {
      JSAMPROW row = is_direct ? image.row(y) : stored.data();
      jpeg_read_scanlines(&codec, &row, 1);
      if (!is_direct) head.rows->decode(row, image.row(y));
    }
  });
  if (has_lost_sector(codec, {first_scan, codec.src->next_input_byte}))
    throw BadFile("the JPEG is damaged: a stretch of its data is all zeros");
  if (end == EndMarker::added && !has_all_scans(codec))
    throw BadFile("the JPEG is damaged or cut short: it ends before its picture is complete");
  head.jpeg.attempt([&] { jpeg_finish_decompress(&codec); });
  image.metadata = without_ink_profile(head.metadata);
  return image;
}

// As it is stored, and the orientation that its tag asks for. `prepare` is called with its head.
template <typename Prepare>
std::pair<HostImage, int> decode_jpeg(Bytes file, Prepare prepare) {
  std::optional<JpegHead> head(file);
  prepare(*head);
  const int orientation = head->orientation;
  try {
    return {decode_scans(*head, EndMarker::own), orientation};
  } catch (const BadFile&) {
    if (!head->jpeg.ran_out() || ends_in_zeros(file)) throw;
  }
  // Some cameras and scanners leave out the marker that ends the file, and nothing else.
  std::vector<std::uint8_t> mended(file.begin(), file.end());
  mended.push_back(0xff);
  mended.push_back(JPEG_EOI);
  prepare(head.emplace(mended));
  return {decode_scans(*head, EndMarker::added), orientation};
}

class JpegDecoder : public Decoder {
 public:
  explicit JpegDecoder(Input file) : file_(std::move(file)) {}

  [[nodiscard]] PageInfo describe(int /*page*/) const override {
    const JpegHead head(file_.bytes());
    return upright(PageInfo{head.rows->shape(), without_ink_profile(head.metadata)}, head.orientation);
  }

  [[nodiscard]] HostImage decode(int page) const override { return decode_with(page, {}); }

  [[nodiscard]] HostImage decode_with(int /*page*/, const ReadOptions& options) const override {
    auto [image, orientation] = decode_jpeg(file_.bytes(), [&](JpegHead& head) {
      if (options.min_width > 0 || options.min_height > 0) head.shrink(options);
      apply_ink_profile(head.metadata, *head.rows);
    });
    return upright(std::move(image), orientation);
  }

  [[nodiscard]] std::optional<CodedJpeg> coded_jpeg() const override {
    const JpegHead head(file_.bytes());
    std::optional<CodedJpeg> coded = coded_scan(head.jpeg.codec);
    if (!coded) return {};
    coded->orientation = head.orientation;
    coded->metadata =
        upright(PageInfo{coded->shape, without_ink_profile(head.metadata)}, head.orientation).metadata;
    return coded;
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    JpegHead head(file_.bytes());
    return apply_ink_profile(head.metadata, *head.rows);
  }

 private:
  Input file_;
};

void describe_jpeg(jpeg_compress_struct& codec, const Shape& shape, int quality) {
  codec.image_width = shape.width;
  codec.image_height = shape.height;
  codec.input_components = shape.channels;
  codec.in_color_space = shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, quality, TRUE);
}

void write_jpeg_rows(jpeg_compress_struct& codec, const PixelView& rows) {
  for (int y = 0; y < rows.shape.height; ++y) {
    auto* row = const_cast<JSAMPROW>(rows.row(y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  if (codec.next_scanline == codec.image_height) jpeg_finish_compress(&codec);
}

// libjpeg's own destination in memory does not say which buffer to free after a failure.
struct JpegBytes : jpeg_destination_mgr {
  static constexpr std::size_t first_size = 1 << 16;

  JpegBytes() : jpeg_destination_mgr{}, bytes(first_size) {
    next_output_byte = bytes.data();
    free_in_buffer = bytes.size();
    init_destination = [](j_compress_ptr) {};
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr) {};
  }

  static boolean grow(j_compress_ptr codec) {
    auto& self = *static_cast<JpegBytes*>(codec->dest);
    const std::size_t used = self.bytes.size();
    try {
      self.bytes.resize(2 * used);
    } catch (const std::bad_alloc&) {
      // libjpeg takes this for an error.
      return FALSE;
    }
    self.next_output_byte = &self.bytes[used];
    self.free_in_buffer = self.bytes.size() - used;
    return TRUE;
  }

  std::vector<std::uint8_t> bytes;
};

// Exif and XMP have one segment each, so either is left out if it does not fit that.
std::vector<std::uint8_t> labelled_segment(std::string_view label, Bytes content) {
  constexpr std::size_t most_segment_bytes = 65533;
  if (content.empty() || label.size() + content.size() > most_segment_bytes) return {};
  std::vector<std::uint8_t> segment(label.begin(), label.end());
  segment.insert(segment.end(), content.begin(), content.end());
  return segment;
}

std::array<std::vector<std::uint8_t>, 2> exif_and_xmp_segments(const Metadata& metadata, const Shape& shape) {
  return {labelled_segment(exif_label, exif_to_write(metadata, shape)),
          labelled_segment(xmp_label, metadata.xmp ? Bytes(*metadata.xmp) : Bytes())};
}

class JpegEncoder : public RowEncoder {
 public:
  JpegEncoder(const Shape& shape, const Metadata& metadata, int quality, const Output& file) : file_(file) {
    const auto segments = exif_and_xmp_segments(metadata, shape);
    const Bytes profile = fitting_profile(metadata, shape);
    write([&](jpeg_compress_struct& codec) {
      jpeg_create_compress(&codec);
      jpeg_stdio_dest(&codec, file.stream());
      describe_jpeg(codec, shape, quality);
      if (metadata.resolution) {
        const auto density = [](double dpi) {
          return static_cast<UINT16>(std::clamp(std::round(dpi), 1.0, 65535.0));
        };
        codec.density_unit = 1;
        codec.X_density = density(metadata.resolution->x);
        codec.Y_density = density(metadata.resolution->y);
      }
      jpeg_start_compress(&codec, TRUE);
      for (const std::vector<std::uint8_t>& segment : segments) {
        if (!segment.empty()) jpeg_write_marker(&codec, JPEG_APP0 + 1, segment.data(), segment.size());
      }
      if (!profile.empty()) jpeg_write_icc_profile(&codec, profile.data(), profile.size());
    });
  }

  void add(const PixelView& rows) override {
    write([&](jpeg_compress_struct& codec) { write_jpeg_rows(codec, rows); });
  }

 private:
  template <typename Calls>
  void write(Calls calls) try {
    jpeg_.attempt([&] { calls(jpeg_.codec); });
  } catch (const BadFile&) {
    throw_system_error(file_.name(), "write");
  }

  Output file_;
  Jpeg<jpeg_compress_struct> jpeg_;
};

}  // namespace

HostImage decode_embedded_jpeg(Bytes file) {
  return decode_jpeg(file, [](JpegHead& /*head*/) {}).first;
}

std::unique_ptr<Decoder> open_jpeg(Input file) {
  return std::make_unique<JpegDecoder>(std::move(file));
}

std::vector<std::string> jpeg_omissions(const Metadata& metadata, const Shape& shape) {
  const auto [exif, xmp] = exif_and_xmp_segments(metadata, shape);
  std::vector<std::string> notices;
  if (exif.empty() && !exif_to_write(metadata, shape).empty())
    notices.emplace_back("the Exif block is left out, since JPEG has room for only 64 kB of it");
  if (xmp.empty() && metadata.xmp)
    notices.emplace_back("the XMP packet is left out, since JPEG has room for only 64 kB of it");
  return notices;
}

std::vector<std::uint8_t> compress_jpeg(const PixelView& pixels, int quality) {
  JpegBytes out;
  Jpeg<jpeg_compress_struct> jpeg;
  jpeg.attempt([&] {
    jpeg_create_compress(&jpeg.codec);
    jpeg.codec.dest = &out;
    describe_jpeg(jpeg.codec, pixels.shape, quality);
    jpeg.codec.optimize_coding = TRUE;
    jpeg_start_compress(&jpeg.codec, TRUE);
    write_jpeg_rows(jpeg.codec, pixels);
  });
  out.bytes.resize(out.bytes.size() - out.free_in_buffer);
  return std::move(out.bytes);
}

std::unique_ptr<RowEncoder> start_jpeg(const Shape& shape, const Metadata& metadata,
                                       const WriteOptions& options, const Output& file) {
  if (std::max(shape.width, shape.height) > JPEG_MAX_DIMENSION) {
    throw FileError(
        fmt::format("{}: JPEG holds at most {} pixels a side, and the image is {}x{}; write .tif or .png",
                    file.name(), JPEG_MAX_DIMENSION, shape.width, shape.height));
  }
  return std::make_unique<JpegEncoder>(shape, metadata, options.quality, file);
}

}  // namespace pixkiln::io
