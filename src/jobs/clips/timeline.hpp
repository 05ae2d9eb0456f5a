// Which of the pipeline's frames are written, and when: the cut, and a constant rate.
#pragma once

#include "io/video_stream.hpp"

namespace pixkiln::jobs {

/// A frame that is shown several times in a row, each for its duration.
struct RepeatedFrame {
  TimedFrame first;
  std::int64_t count = 1;

  [[nodiscard]] double time_of(std::int64_t repeat) const {
    return first.time + static_cast<double>(repeat) * first.duration;
  }
};

/// Times are the input's, in seconds.
class Timeline {
 public:
  Timeline(std::optional<double> start, double end, std::optional<Ratio> rate)
      : start_(start), end_(end), rate_(rate) {}

  void push(TimedFrame frame, std::vector<RepeatedFrame>& ready);
  void flush(std::vector<RepeatedFrame>& ready);

  /// For the other tracks, once a frame has come out. `rate` is that of the frames.
  [[nodiscard]] io::Cut cut(Ratio rate) const;

 private:
  /// Keeps the frame from before the start, if the picture would otherwise be missing until `next`.
  void keep_still(double next, std::vector<RepeatedFrame>& ready);
  void keep(TimedFrame frame, std::vector<RepeatedFrame>& ready);
  /// Gives the held frame every place of the constant rate up to `time`.
  void fill_until(double time, std::vector<RepeatedFrame>& ready);

  std::optional<double> start_;
  double end_;
  std::optional<Ratio> rate_;
  std::optional<TimedFrame> before_start_;
  std::optional<double> first_time_;
  /// With a rate, the latest frame waits for the next.
  std::optional<TimedFrame> held_;
  std::int64_t filled_ = 0;
};

}  // namespace pixkiln::jobs
