// One track's sound, as frames that each say their own format.
#pragma once

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

struct SoundFormat {
  int rate = 0;
  int channels = 0;
  /// A bit for each of FFmpeg's loudspeakers, or 0 if the track names none.
  std::uint64_t speakers = 0;
  AVSampleFormat samples = AV_SAMPLE_FMT_NONE;

  /// The usual one for the count of channels, if the track names none.
  [[nodiscard]] AVChannelLayout layout() const;
  bool operator==(const SoundFormat&) const = default;
};

SoundFormat sound_format_of(const AVFrame& frame);
SoundFormat sound_format_of(const AVCodecParameters& codec);
/// "5.1"
std::string name_of(const AVChannelLayout& layout);

class SoundDecoder {
 public:
  /// `time` is in seconds, and nothing where the frame just follows the last.
  using FrameSink = std::function<void(const AVFrame& frame, std::optional<double> time)>;

  /// `in_dv` is Demuxer::is_dv_sound(). Throws FileError if FFmpeg cannot decode the stream.
  SoundDecoder(const AVStream& stream, bool in_dv);

  /// Null gives what is left at the end. False if the packet is damaged or incomplete.
  bool decode(const AVPacket* packet, const FrameSink& sink);
  [[nodiscard]] const AVCodecContext& context() const { return *context_; }

 private:
  bool in_dv_;
  Owned<AVCodecContext> context_;
  Owned<AVFrame> frame_;
};

}  // namespace pixkiln::ffmpeg
