#include "modules/ffmpeg/versions.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

namespace pixkiln::ffmpeg {
namespace {

// From lists that may be null, and that each end in their own way.
SoundFormats listed(const AVSampleFormat* samples, const int* rates, const AVChannelLayout* layouts) {
  SoundFormats formats;
  for (; samples != nullptr && *samples != AV_SAMPLE_FMT_NONE; ++samples) formats.samples.push_back(*samples);
  for (; rates != nullptr && *rates != 0; ++rates) formats.rates.push_back(*rates);
  for (; layouts != nullptr && layouts->nb_channels != 0; ++layouts) formats.layouts.push_back(*layouts);
  return formats;
}

}  // namespace

// FFmpeg 6.0
#if LIBAVUTIL_VERSION_MAJOR >= 58

std::int64_t duration_of(const AVFrame& frame) {
  return frame.duration;
}

#else

std::int64_t duration_of(const AVFrame& frame) {
  return frame.pkt_duration;
}

#endif

// FFmpeg 6.1
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100)

bool is_key_frame(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
}

FieldOrder field_order_of(const AVFrame& frame) {
  if ((frame.flags & AV_FRAME_FLAG_INTERLACED) == 0) return FieldOrder::progressive;
  return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::top_first
                                                            : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
  frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
  if (order != FieldOrder::progressive) frame.flags |= AV_FRAME_FLAG_INTERLACED;
  if (order == FieldOrder::top_first) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
  return {stream.codecpar->coded_side_data, static_cast<std::size_t>(stream.codecpar->nb_coded_side_data)};
}

std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType type, std::size_t size) {
  AVCodecParameters& codec = *stream.codecpar;
  const AVPacketSideData* added =
      av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data, type, size, 0);
  return added != nullptr ? added->data : nullptr;
}

#else

bool is_key_frame(const AVFrame& frame) {
  return frame.key_frame != 0;
}

FieldOrder field_order_of(const AVFrame& frame) {
  if (frame.interlaced_frame == 0) return FieldOrder::progressive;
  return frame.top_field_first != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
  frame.interlaced_frame = order != FieldOrder::progressive ? 1 : 0;
  frame.top_field_first = order == FieldOrder::top_first ? 1 : 0;
}

std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
  return {stream.side_data, static_cast<std::size_t>(stream.nb_side_data)};
}

std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType type, std::size_t size) {
  return av_stream_new_side_data(&stream, type, size);
}

#endif

// FFmpeg 7.1
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)

Margins container_crop(const AVStream& stream) {
  const std::span<const std::uint8_t> data = find_side_data(stream, AV_PKT_DATA_FRAME_CROPPING);
  if (data.size() < 4 * sizeof(std::uint32_t)) return {};
  const auto edge = [&](std::size_t index) {
    // No frame is as large, and two such edges still add up to an int.
    constexpr std::uint32_t most = 1 << 29;
    return static_cast<int>(std::min<std::uint32_t>(AV_RL32(&data[index * sizeof(std::uint32_t)]), most));
  };
  return {.top = edge(0), .bottom = edge(1), .left = edge(2), .right = edge(3)};
}

const AVPixelFormat* pixel_formats_of(const AVCodec& encoder) {
  const void* formats = nullptr;
  avcodec_get_supported_config(nullptr, &encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
  return static_cast<const AVPixelFormat*>(formats);
}

SoundFormats sound_formats_of(const AVCodec& encoder) {
  const auto list = [&](AVCodecConfig what) {
    const void* values = nullptr;
    avcodec_get_supported_config(nullptr, &encoder, what, 0, &values, nullptr);
    return values;
  };
  return listed(static_cast<const AVSampleFormat*>(list(AV_CODEC_CONFIG_SAMPLE_FORMAT)),
                static_cast<const int*>(list(AV_CODEC_CONFIG_SAMPLE_RATE)),
                static_cast<const AVChannelLayout*>(list(AV_CODEC_CONFIG_CHANNEL_LAYOUT)));
}

#else

Margins container_crop(const AVStream& /*stream*/) {
  return {};
}

const AVPixelFormat* pixel_formats_of(const AVCodec& encoder) {
  return encoder.pix_fmts;
}

SoundFormats sound_formats_of(const AVCodec& encoder) {
  return listed(encoder.sample_fmts, encoder.supported_samplerates, encoder.ch_layouts);
}

#endif

std::span<const std::uint8_t> find_side_data(const AVStream& stream, AVPacketSideDataType type) {
  for (const AVPacketSideData& data : side_data_of(stream)) {
    if (data.type == type) return {data.data, data.size};
  }
  return {};
}

}  // namespace pixkiln::ffmpeg
