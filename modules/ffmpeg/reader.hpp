#pragma once

#include <atomic>
#include <deque>

#include "modules/ffmpeg/pictures.hpp"
#include "modules/ffmpeg/survey.hpp"

namespace pixkiln::ffmpeg {

/// Decodes the first video stream.
class Reader : public io::VideoReader {
 public:
  Reader(io::ContainerInput input, io::Notice notice);

  [[nodiscard]] const io::VideoHeader& header() const override { return header_; }
  std::optional<io::FrameHeader> next() override;
  void read(std::span<std::byte> frame) override { copy_samples(*frame_, frame); }
  std::vector<std::string> drop_extras() override;

  [[nodiscard]] Demuxer& demuxer() { return *demuxer_; }
  /// Null if none was needed, or the input is a pipe.
  [[nodiscard]] const Survey* survey() const { return survey_.get(); }
  /// The streams besides the video that hold anything. Inside the demuxer's divert().
  [[nodiscard]] std::vector<const AVStream*> other_streams() const;
  /// Whether the stream has something for a viewer, of a kind that the user wants.
  [[nodiscard]] bool would_be_missed(const AVStream& stream) const;
  /// Those of the first frame.
  [[nodiscard]] const PassedTags& tags() const { return tags_; }
  /// The closed captions of the frames before `time` that were not yet taken. From any thread.
  std::vector<std::uint8_t> take_captions(double time);

 private:
  void open_demuxer();
  /// Decodes the first frames, from a key frame that lies `earlier` seconds before the first that is wanted.
  /// False if they start too late.
  bool start_decoding(double earlier);
  void describe_video();
  void open_decoder();
  /// Null at the end.
  Owned<AVFrame> decode();
  int feed_decoder();
  void note_damage(std::string_view cause);
  /// Whether it is what is left of the frame inside which a recording was stopped.
  [[nodiscard]] bool is_partial(const AVFrame& frame) const;
  [[nodiscard]] std::optional<double> time_of(const AVFrame& frame) const;
  void choose_crop(AVFrame& first);
  [[nodiscard]] Margins crop_for(const AVFrame& frame) const;
  /// Of a frame that is not cropped yet, as it will be.
  [[nodiscard]] FrameFormat format_for(AVFrame& frame) const;
  [[nodiscard]] Ratio choose_rate() const;
  void keep_captions(double time);
  void warn(std::string_view words, io::Loss loss = io::Loss::none) const;

  io::ContainerInput input_;
  std::string name_;
  io::Notice notice_;
  std::unique_ptr<Survey> survey_;
  std::unique_ptr<Demuxer> demuxer_;
  std::atomic<bool> decoder_patched_ = false;
  LogListener listener_;
  Owned<AVCodecContext> decoder_;
  /// The first few, which tell what the stream is like.
  std::deque<Owned<AVFrame>> ahead_;
  Owned<AVFrame> frame_;
  io::VideoHeader header_;
  PassedTags tags_;
  /// What the container hides, and the size of the frames that this is meant for.
  struct {
    Margins margins{};
    int width = 0;
    int height = 0;
  } crop_;
  std::optional<io::FrameHeader> last_;
  /// A recording may start between key frames, with packets that cannot be decoded and are no damage.
  bool past_key_frame_ = false;
  bool fed_ = false;
  /// Damage counts only up to the last frame that is wanted.
  bool past_end_ = false;
  /// The timestamp of a recording's last packet, once the decoder has it.
  std::optional<std::int64_t> last_packet_;
  bool last_packet_is_partial_ = false;
  float peak_nits_ = 0;
  bool warned_of_empty_packets_ = false;
  bool has_captions_ = false;

  std::mutex captions_mutex_;
  std::deque<std::pair<double, std::vector<std::uint8_t>>> captions_;
  bool keeps_captions_ = true;
};

}  // namespace pixkiln::ffmpeg
