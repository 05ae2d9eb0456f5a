// The container that is being written.
#pragma once

#include <mutex>

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

/// For a container that knows its kind, and has no stream yet.
Owned<AVFormatContext> new_output(const std::string& muxer);

/// Whether this container takes such a stream. Muxers' lists of codecs are incomplete both ways, so the test
/// is to write a header.
bool can_hold(const std::string& muxer, const AVCodecParameters& codec);

bool is_pcm(AVCodecID codec);

class Muxer {
 public:
  Muxer(io::ContainerOutput file, io::Notice notice);

  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] const std::string& name() const { return file_.name; }
  /// FFmpeg's name for the container.
  [[nodiscard]] const std::string& kind() const { return file_.muxer; }
  [[nodiscard]] bool is_quicktime() const { return kind() == "mp4" || kind() == "mov"; }
  [[nodiscard]] const io::OptionNames& options() const { return file_.names; }
  void warn(std::string_view words, io::Loss loss = io::Loss::none) const;

  /// Before the header, which may choose another time base.
  AVStream& add_stream(const AVCodecParameters& codec, AVRational time_base);
  AVStream& add_stream(const AVCodecContext& encoder);
  /// `index_first` lets a player start before it has the whole MP4.
  void write_header(bool index_first);
  /// A packet of the video, in its stream's time base. From any thread.
  void write(AVPacket& packet);
  /// A packet of sound or subtitles, with times that count `tick`. From the reading thread.
  void write(AVPacket& packet, AVRational tick, const AVStream& stream);
  void commit();

 private:
  static int open_again(AVFormatContext* format, AVIOContext** stream, const char* name, int flags,
                        AVDictionary** options);
  static int read_back(void* self, std::uint8_t* bytes, int size);
  static std::int64_t seek_back(void* self, std::int64_t offset, int whence);

  QuietLog quiet_;
  io::ContainerOutput file_;
  io::Notice notice_;
  Owned<AVIOContext> stream_;
  /// To move the index to the front, FFmpeg reads what it has written.
  Owned<AVIOContext> reading_back_;
  std::int64_t read_back_position_ = 0;
  Owned<AVFormatContext> format_;
  std::mutex mutex_;
  std::map<int, std::int64_t> last_times_;
};

}  // namespace pixkiln::ffmpeg
