// FFmpeg's objects with owners, and its failures as words.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libavutil/display.h>
#include <libavutil/imgutils.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "io/video_containers.hpp"
#include "modules/ffmpeg/versions.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::ffmpeg {

struct Release {
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVDictionary* dictionary) const { av_dict_free(&dictionary); }
  void operator()(AVCodecParameters* codec) const { avcodec_parameters_free(&codec); }
  void operator()(AVAudioFifo* samples) const { av_audio_fifo_free(samples); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(AVFormatContext* format) const;
  void operator()(AVIOContext* stream) const;
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;

/// Throws std::bad_alloc for null.
template <typename T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

template <typename T>
Owned<T> own(T* object) {
  return Owned<T>(allocated(object));
}

inline constexpr AVRational microsecond{1, AV_TIME_BASE};

/// The nearest double to the exact time.
inline double seconds(std::int64_t count, AVRational tick) {
  return static_cast<double>(count) * tick.num / tick.den;
}

/// The nearest count. One for an endless time still leaves room to add to it.
inline std::int64_t ticks(double time, AVRational tick) {
  constexpr double most = 1e18;
  return std::llround(std::clamp(time * tick.den / tick.num, -most, most));
}

inline std::span<AVStream* const> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

inline bool clock_may_jump(const AVFormatContext& input) {
  return (input.iformat->flags & AVFMT_TS_DISCONT) != 0;
}

using Read = int (*)(void* self, std::uint8_t* bytes, int size);
using Write = int (*)(void* self, WrittenBytes bytes, int size);
using Seek = std::int64_t (*)(void* self, std::int64_t offset, int whence);
/// One of `read` and `write` is null, and so is `seek` for a pipe.
Owned<AVIOContext> custom_stream(void* self, Read read, Write write, Seek seek);

/// While any lives FFmpeg prints nothing, and each thread's errors are kept for our own messages.
class QuietLog {
 public:
  QuietLog();
  QuietLog(const QuietLog&) = delete;
  QuietLog& operator=(const QuietLog&) = delete;
  ~QuietLog();

  /// The first error since the last call.
  static std::string take();
};

/// Much damage is only logged, and on any thread. While this and a QuietLog live, `hear` gets the messages of
/// the demuxer or decoder whose `opaque` points here, one at a time.
class LogListener {
 public:
  using Hear = std::function<void(int level, std::string_view message)>;

  explicit LogListener(Hear hear);
  LogListener(const LogListener&) = delete;
  LogListener& operator=(const LogListener&) = delete;
  ~LogListener();
};

/// What FFmpeg logged, or else what the status means.
std::string cause_of(int status);
/// Throws FileError for a negative status: "NAME: cannot ACTION: CAUSE".
void check(int status, std::string_view name, std::string_view action);

/// "stream 2 (audio, aac)"
std::string describe(const AVStream& stream);

/// By an encoder's name or a codec's, in any letter case. Null if there is none of that kind.
const AVCodec* find_encoder(std::string_view name, AVMediaType kind);

}  // namespace pixkiln::ffmpeg
