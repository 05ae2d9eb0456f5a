#include "modules/ffmpeg/pictures.hpp"

#include <cmath>
#include <cstring>

namespace pixkiln::ffmpeg {
namespace {

// In the order of ChromaSiting.
constexpr std::array chroma_locations{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER,     AVCHROMA_LOC_TOPLEFT,
                                      AVCHROMA_LOC_TOP,  AVCHROMA_LOC_BOTTOMLEFT, AVCHROMA_LOC_BOTTOM};

bool is_jpeg_format(int format) {
  return std::string_view(av_get_pix_fmt_name(static_cast<AVPixelFormat>(format))).starts_with("yuvj");
}

// One row of a component, as FFmpeg unpacks it from any layout, at the depth of `layout`.
void unpack_row(const AVFrame& frame, const FrameLayout& layout, int component, int y,
                std::span<std::uint16_t> row) {
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const bool indexed = (described.flags & AV_PIX_FMT_FLAG_PAL) != 0;
  av_read_image_line2(row.data(), const_cast<const std::uint8_t**>(frame.data), frame.linesize, &described, 0,
                      y, indexed ? 0 : component, static_cast<int>(row.size()), 0, sizeof row[0]);
  const int depth = described.comp[indexed ? 0 : component].depth;
  const unsigned highest = (1U << depth) - 1;
  for (std::uint16_t& sample : row) {
    if (indexed) {
      sample = reinterpret_cast<const std::uint32_t*>(frame.data[1])[sample] >> (16 - 8 * component) & 255;
    } else if (layout.family == ColourFamily::yuv) {
      sample <<= layout.depth - depth;
    } else {
      const unsigned level = frame.format == AV_PIX_FMT_MONOWHITE ? highest - sample : sample;
      sample = (level * layout.highest() + highest / 2) / highest;
    }
  }
}

template <typename T>
std::optional<T> side_data(const AVStream& stream, AVPacketSideDataType of_stream, const AVFrame& frame,
                           AVFrameSideDataType of_frame) {
  std::span<const std::uint8_t> data = find_side_data(stream, of_stream);
  if (const AVFrameSideData* own = av_frame_get_side_data(&frame, of_frame); data.empty() && own != nullptr)
    data = {own->data, own->size};
  if (data.size() < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, data.data(), sizeof value);
  return value;
}

}  // namespace

AVPixelFormat to_ffmpeg(PixelFormat format) {
  return av_get_pix_fmt(std::string(layout_of(format).name).c_str());
}

std::optional<PixelFormat> same_bytes_as(AVPixelFormat format) {
  static const auto known = [] {
    std::map<AVPixelFormat, PixelFormat> formats{{AV_PIX_FMT_YUVJ420P, PixelFormat::yuv420p},
                                                 {AV_PIX_FMT_YUVJ422P, PixelFormat::yuv422p},
                                                 {AV_PIX_FMT_YUVJ444P, PixelFormat::yuv444p},
                                                 {AV_PIX_FMT_RGB0, PixelFormat::rgba},
                                                 {AV_PIX_FMT_BGR0, PixelFormat::bgra}};
    for (std::size_t i = 0; i < frame_layouts.size(); ++i)
      formats.emplace(to_ffmpeg(static_cast<PixelFormat>(i)), static_cast<PixelFormat>(i));
    return formats;
  }();
  const auto found = known.find(format);
  return found != known.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<PixelFormat> stand_in_for(AVPixelFormat format) {
  if (const auto same = same_bytes_as(format)) return same;
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
  if ((described.flags & (AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_HWACCEL)) != 0 ||
      std::string_view(described.name).starts_with("xyz") || format == AV_PIX_FMT_UYYVYY411) {
    return std::nullopt;
  }
  ColourFamily family = described.nb_components < 3 ? ColourFamily::grey : ColourFamily::yuv;
  if ((described.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0) family = ColourFamily::rgb;
  return find_planar(family, described.comp[0].depth, 1 << described.log2_chroma_w,
                     1 << described.log2_chroma_h);
}

void copy_samples(const AVFrame& frame, std::span<std::byte> to) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  auto* next = reinterpret_cast<std::uint8_t*>(to.data());
  if (same_bytes_as(format)) {
    check(av_image_copy_to_buffer(next, static_cast<int>(to.size()), frame.data, frame.linesize, format,
                                  frame.width, frame.height, 1),
          "a frame", "be copied");
    return;
  }
  const FrameLayout& layout = layout_of(stand_in_for(format).value());
  for (int plane = 0; plane < (layout.family == ColourFamily::grey ? 1 : 3); ++plane) {
    const int across = plane == 0 ? 1 : layout.across;
    const int down = plane == 0 ? 1 : layout.down;
    std::vector<std::uint16_t> row((frame.width + across - 1) / across);
    for (int y = 0; y * down < frame.height; ++y) {
      unpack_row(frame, layout, layout.family == ColourFamily::rgb ? (plane + 1) % 3 : plane, y, row);
      next = layout.depth == 8
                 ? std::ranges::copy(row, next).out
                 : std::copy_n(reinterpret_cast<std::uint8_t*>(row.data()), 2 * row.size(), next);
    }
  }
}

FieldOrder field_order_for(AVFieldOrder order) {
  if (order <= AV_FIELD_PROGRESSIVE) return FieldOrder::progressive;
  // Whatever their names say, FFmpeg writes TB for top first and BT for bottom first.
  return order == AV_FIELD_TT || order == AV_FIELD_TB ? FieldOrder::top_first : FieldOrder::bottom_first;
}

Margins whole_sample_crop(Margins crop, const AVFrame& frame, bool interlaced) {
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  // FFmpeg can move the start of a frame only if its pixels are whole bytes.
  if ((described.flags & AV_PIX_FMT_FLAG_BITSTREAM) != 0) crop.top = crop.left = 0;
  crop.top -= crop.top % ((interlaced ? 2 : 1) << described.log2_chroma_h);
  crop.left -= crop.left % (1 << described.log2_chroma_w);
  return crop;
}

void crop_frame(AVFrame& frame, const Margins& crop) {
  frame.crop_top = crop.top;
  frame.crop_bottom = crop.bottom;
  frame.crop_left = crop.left;
  frame.crop_right = crop.right;
  check(av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED), "a frame", "be cropped");
}

FrameFormat format_of(const AVFrame& frame, PixelFormat pixels, AVFieldOrder declared) {
  FrameFormat format{pixels, frame.width, frame.height};
  const auto* location = std::ranges::find(chroma_locations, frame.chroma_location);
  if (location != chroma_locations.end())
    format.siting = static_cast<ChromaSiting>(location - chroma_locations.begin());
  format.fields = field_order_of(frame);
  if (!is_interlaced(format)) format.fields = field_order_for(declared);
  format.primaries = static_cast<ColourPrimaries>(frame.color_primaries);
  format.transfer = static_cast<ColourTransfer>(frame.color_trc);
  const ColourFamily family = layout_of(pixels).family;
  if (family != ColourFamily::rgb && frame.colorspace != AVCOL_SPC_RGB &&
      frame.colorspace != AVCOL_SPC_RESERVED)
    format.matrix = static_cast<ColourMatrix>(frame.colorspace);
  if (frame.color_range == AVCOL_RANGE_JPEG || is_jpeg_format(frame.format)) {
    format.range = ColourRange::full;
  } else if (frame.color_range == AVCOL_RANGE_MPEG && family != ColourFamily::rgb) {
    // On RGB this tag is nearly always a default that nobody meant, and players ignore it.
    format.range = ColourRange::limited;
  }
  return format;
}

void describe_frames(const FrameFormat& format, AVCodecContext& encoder) {
  const FrameLayout& layout = layout_of(format.pixels);
  encoder.width = format.width;
  encoder.height = format.height;
  encoder.pix_fmt = to_ffmpeg(format.pixels);
  encoder.color_primaries = static_cast<AVColorPrimaries>(format.primaries);
  encoder.color_trc = static_cast<AVColorTransferCharacteristic>(format.transfer);
  encoder.colorspace =
      layout.family == ColourFamily::rgb ? AVCOL_SPC_RGB : static_cast<AVColorSpace>(format.matrix);
  if (format.range != ColourRange::unspecified || has_full_range(format))
    encoder.color_range = has_full_range(format) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  if (layout.across * layout.down > 1)
    encoder.chroma_sample_location = chroma_locations.at(static_cast<std::size_t>(format.siting));
  // Codecs have 16 bits for each side of it.
  if (format.aspect != Ratio{}) encoder.sample_aspect_ratio = av_d2q(value_of(format.aspect), 65535);
  encoder.field_order =
      std::array{AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB}.at(static_cast<std::size_t>(format.fields));
  if (is_interlaced(format)) encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
}

float PassedTags::peak_nits() const {
  if (light && light->MaxCLL > 0) return static_cast<float>(light->MaxCLL);
  const bool is_stated = display && display->has_luminance != 0 && display->max_luminance.den > 0;
  return is_stated ? static_cast<float>(std::max(av_q2d(display->max_luminance), 0.0)) : 0;
}

PassedTags passed_tags(const AVStream& stream, const AVFrame& frame) {
  return {side_data<AVMasteringDisplayMetadata>(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, frame,
                                                AV_FRAME_DATA_MASTERING_DISPLAY_METADATA),
          side_data<AVContentLightMetadata>(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, frame,
                                            AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)};
}

bool read_orientation(const AVStream& stream, const AVFrame& first, VideoFormat& format) {
  auto matrix = side_data<std::array<std::int32_t, 9>>(stream, AV_PKT_DATA_DISPLAYMATRIX, first,
                                                       AV_FRAME_DATA_DISPLAYMATRIX);
  if (!matrix) return true;
  std::array<std::int32_t, 9>& m = *matrix;
  format.mirrored = std::int64_t{m[0]} * m[4] < std::int64_t{m[1]} * m[3];
  av_display_matrix_flip(m.data(), format.mirrored ? 1 : 0, 0);
  const double quarters = -av_display_rotation_get(m.data()) / 90;
  if (std::isnan(quarters)) return true;
  format.quarter_turns = static_cast<int>(std::lround(quarters) & 3);
  return std::abs(quarters - std::round(quarters)) < 0.01;
}

}  // namespace pixkiln::ffmpeg
