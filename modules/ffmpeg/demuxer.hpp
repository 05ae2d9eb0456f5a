// A container's packets: the video's for the decoder, and all others for whoever writes them.
#pragma once

#include <deque>
#include <mutex>

#include "modules/ffmpeg/clock.hpp"

namespace pixkiln::ffmpeg {

/// Times are in seconds, as the packets have them.
class Demuxer {
 public:
  using PacketSink = std::function<void(AVPacket&)>;

  /// Reads from the source's start.
  Demuxer(const io::ContainerInput& input, io::Notice notice);

  /// For the reading thread, or inside divert().
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] AVStream& video() const { return *video_; }
  /// What the video's packets count time in.
  [[nodiscard]] AVRational time_base() const { return video_->time_base; }
  [[nodiscard]] double start_time() const { return start_time_; }
  /// Whether the sound is inside the frames of DV, where each frame may have another sample rate.
  [[nodiscard]] bool is_dv_sound(const AVStream& stream) const;

  /// Before the first packet. Makes that a key frame which shows no later than `time`, by the index if
  /// `by_index`, and else by passing over packets. The other streams go on from `others_from`. False if no
  /// video was passed over.
  bool skip_to(double time, double others_from, bool by_index);

  /// The video's next packet; null at the end.
  Owned<AVPacket> next();
  /// Whether the packet that next() gave is the last of a recording, which may have been stopped inside it.
  [[nodiscard]] bool ends_recording() const { return may_be_stopped_ && ended_ && held_.empty(); }
  /// A guess, for codecs whose decoder does not notice.
  [[nodiscard]] bool seems_stopped_inside_frame();
  /// Passes over the video, until these streams have come to `time`.
  void read_on_to(double time, const std::vector<int>& streams);

  void check_size(int width, int height) const;
  /// Throws FileError, or gives one notice for the whole clip if damage is allowed.
  void report_damage(std::string_view cause);

  /// From any thread. Reading pauses while `prepare` looks at the streams. The sink that it returns gets the
  /// other streams' packets: first those that were read so far, and from then on each as it comes.
  void divert(const std::function<PacketSink()>& prepare);

 private:
  static int read_bytes(void* self, std::uint8_t* bytes, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
  void rethrow_failure() const;
  void open();
  void find_start_time();
  /// Adds the video's next packet to `held_`. False at the end.
  bool read_video();
  void pass_on(Owned<AVPacket> packet);
  void check_stated_sizes() const;
  void check_packet(const AVPacket& packet);
  void check_whole();
  /// The size of a transport stream's packets, or else 0.
  [[nodiscard]] int transport_unit() const;
  void check_cut_avi();
  /// report_damage(), if it lies in the part that is wanted.
  void found_damage(std::string_view cause);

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
  bool is_cut_avi_;
  Owned<AVIOContext> stream_;
  Owned<AVFormatContext> format_;
  AVStream* video_ = nullptr;
  std::optional<Clock> clock_;
  double start_time_ = 0;
  bool may_be_stopped_ = false;

  /// The video's packets that were read and not yet given.
  std::deque<Owned<AVPacket>> held_;
  bool ended_ = false;
  /// Of the latest video packet, before the clock has moved it.
  struct {
    std::int64_t time = AV_NOPTS_VALUE;
    std::int64_t duration = 0;
  } latest_frame_;

  std::mutex mutex_;
  PacketSink sink_;
  std::vector<Owned<AVPacket>> early_packets_;
  double others_from_ = -io::endless;
};

}  // namespace pixkiln::ffmpeg
