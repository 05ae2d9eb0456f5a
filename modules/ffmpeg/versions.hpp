// What differs between the interfaces of FFmpeg 5.1 and its successors, each in one form.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <cstdint>
#include <span>
#include <vector>

#include "pixkiln/frame.hpp"

namespace pixkiln::ffmpeg {

/// What a callback for writing gets. FFmpeg 7 made it const.
#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenBytes = const std::uint8_t*;
#else
using WrittenBytes = std::uint8_t*;
#endif

/// FFmpeg 5 takes Opus's delay off when it reads Matroska, and does not add it when it writes.
inline constexpr bool matroska_writer_adds_opus_delay = LIBAVFORMAT_VERSION_MAJOR >= 60;

/// In the time base of the frame's stream; 0 if it is not known.
std::int64_t duration_of(const AVFrame& frame);
bool is_key_frame(const AVFrame& frame);
FieldOrder field_order_of(const AVFrame& frame);
void set_field_order(AVFrame& frame, FieldOrder order);

std::span<const AVPacketSideData> side_data_of(const AVStream& stream);
/// Takes the place of any data of that type. Null if memory is short.
std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType type, std::size_t size);
/// Empty if the stream has none of that type.
std::span<const std::uint8_t> find_side_data(const AVStream& stream, AVPacketSideDataType type);

/// The edges that the container tells players to hide. Before 7.1 FFmpeg does not read them.
Margins container_crop(const AVStream& stream);

/// Ends with AV_PIX_FMT_NONE. Null if the encoder takes any.
const AVPixelFormat* pixel_formats_of(const AVCodec& encoder);

/// What an encoder of sound takes. A list is empty if it takes anything.
struct SoundFormats {
  std::vector<AVSampleFormat> samples;
  std::vector<int> rates;
  std::vector<AVChannelLayout> layouts;
};

SoundFormats sound_formats_of(const AVCodec& encoder);

}  // namespace pixkiln::ffmpeg
