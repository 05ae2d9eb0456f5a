// FFmpeg's pixel formats and tags in pixkiln's terms, and back.
#pragma once

#include "base/frame_layout.hpp"
#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

AVPixelFormat to_ffmpeg(PixelFormat format);
/// The format with exactly the same bytes, if there is one.
std::optional<PixelFormat> same_bytes_as(AVPixelFormat format);
/// That, or a planar format that holds the same samples. Nothing for floats, XYZ and raw sensor data.
std::optional<PixelFormat> stand_in_for(AVPixelFormat format);

/// In its stand-in's layout, without padding.
void copy_samples(const AVFrame& frame, std::span<std::byte> to);

/// The crop, with top and left moved back to where they split neither a chroma sample nor a pair of fields.
Margins whole_sample_crop(Margins crop, const AVFrame& frame, bool interlaced);
/// Copies nothing.
void crop_frame(AVFrame& frame, const Margins& crop);

FieldOrder field_order_for(AVFieldOrder order);
/// All but its aspect. `declared` is the stream's field order, for codecs whose frames have none.
FrameFormat format_of(const AVFrame& frame, PixelFormat pixels, AVFieldOrder declared);
void describe_frames(const FrameFormat& format, AVCodecContext& encoder);

/// What passes from input to output without a say in the pixels.
struct PassedTags {
  std::optional<AVMasteringDisplayMetadata> display{};
  std::optional<AVContentLightMetadata> light{};

  /// As FrameFormat has it.
  [[nodiscard]] float peak_nits() const;
};

PassedTags passed_tags(const AVStream& stream, const AVFrame& frame);
/// Sets the turns and the mirroring. False if the picture is to be shown at another angle.
bool read_orientation(const AVStream& stream, const AVFrame& first, VideoFormat& format);

}  // namespace pixkiln::ffmpeg
