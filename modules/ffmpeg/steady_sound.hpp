// Turns frames of any format, with gaps, overlaps and drift, into one unbroken run of samples in one format,
// in which each sample lies where its timestamp says.
#pragma once

#include "modules/ffmpeg/sound_decoder.hpp"

namespace pixkiln::ffmpeg {

/// Times are in seconds, and positions in the output's samples, both from the output's start.
class SteadySound {
 public:
  /// Gets frames of the size that was asked for, apart from the last, with their position as `pts`.
  using FrameSink = std::function<void(AVFrame&)>;

  struct Limits {
    /// Sound that starts a little after this is preceded by silence.
    double start = 0;
    double end = io::endless;
    /// How far the codec's timestamps may stray without meaning a gap.
    double slack = 0;
  };

  SteadySound(const SoundFormat& output, int frame_size, const Limits& limits, FrameSink sink);

  void add(const AVFrame& frame, std::optional<double> time);
  void finish();

 private:
  void place(const AVFrame& frame, std::optional<double> time);
  /// How much later the time is than the next sample.
  [[nodiscard]] double error_of(double time) const;
  [[nodiscard]] double allowed_error() const;
  void restart_resampler();
  void drain_resampler();
  void resample(const AVFrame* frame);
  /// False if the error is too large to be made up for unheard.
  bool follow(double error, double duration);
  void jump_to(std::int64_t position);
  void add_silence(std::int64_t count);
  void append(const AVFrame& samples, int count);
  void give_frames(int least);
  [[nodiscard]] Owned<AVFrame> new_frame(int samples) const;

  SoundFormat output_;
  AVRational sample_;
  int frame_size_;
  Limits limits_;
  FrameSink sink_;
  SoundFormat input_;
  Owned<SwrContext> resampler_;
  Owned<AVAudioFifo> waiting_;
  /// A frame that seems to follow a gap waits for the next, which tells whether only its timestamp is wrong.
  Owned<AVFrame> suspect_;
  double suspect_time_ = 0;

  /// Of the next sample that the resampler gives. Those before `written_` overlap, and are dropped.
  std::optional<std::int64_t> position_;
  /// The position after the last sample in `waiting_`.
  std::int64_t written_ = 0;
  /// How much later than their samples the timestamps are: of the last frame, and smoothed.
  double last_error_ = 0;
  double drift_ = 0;
  /// How much that error usually changes from frame to frame.
  double jitter_ = 0;
  bool stretches_ = false;
};

}  // namespace pixkiln::ffmpeg
