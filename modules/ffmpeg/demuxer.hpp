// A container's packets: the video's for the decoder, and all others for whoever copies them.
#pragma once

#include <mutex>

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

class Demuxer {
 public:
  using PacketSink = std::function<void(AVPacket&)>;

  Demuxer(const io::ContainerInput& input, io::Notice notice);

  /// For the reading thread, or inside divert().
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] AVStream& video() const { return *video_; }
  /// What the video's packets count time in.
  [[nodiscard]] AVRational time_base() const { return video_->time_base; }

  /// The video's next packet; null at the end.
  Owned<AVPacket> next();

  void check_size(int width, int height) const;
  /// Throws FileError, or gives one notice for the whole clip if damage is allowed.
  void report_damage(std::string_view cause);

  /// From any thread. Reading pauses while `prepare` looks at the streams. The sink that it returns gets the
  /// other streams' packets: first those that were read so far, and from then on each as it comes.
  void divert(const std::function<PacketSink()>& prepare);

  /// The streams besides the video that hold something for the user.
  [[nodiscard]] std::vector<const AVStream*> other_streams() const;

 private:
  static int read_bytes(void* self, std::uint8_t* bytes, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
  void rethrow_failure() const;
  void open();
  void bridge_time_jumps(AVPacket& packet);
  void check_stated_sizes() const;
  void check_packet(const AVPacket& packet);
  void check_whole();

  QuietLog quiet_;
  io::ByteSource& source_;
  io::ContainerInput input_;
  bool damaged_ = false;
  io::Notice notice_;
  /// Of the source, which cannot pass through FFmpeg's C.
  std::exception_ptr failure_;
  /// The first error that FFmpeg's demuxer went on from, and where in the file.
  std::string complaint_;
  std::int64_t complaint_at_ = 0;
  LogListener listener_;
  Owned<AVIOContext> stream_;
  Owned<AVFormatContext> format_;
  AVStream* video_ = nullptr;

  std::mutex mutex_;
  PacketSink sink_;
  std::vector<Owned<AVPacket>> early_packets_;

  /// In AV_TIME_BASE: what is added to timestamps, where each stream has come to, and the furthest of all.
  std::int64_t time_shift_ = 0;
  std::map<int, std::int64_t> reached_;
  std::int64_t furthest_ = 0;
};

}  // namespace pixkiln::ffmpeg
