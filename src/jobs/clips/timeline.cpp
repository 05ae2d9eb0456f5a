#include "jobs/clips/timeline.hpp"

#include <cmath>
#include <utility>

#include "base/frame_layout.hpp"

namespace pixkiln::jobs {
namespace {

// Matroska rounds times to milliseconds, and so do people.
constexpr double rounding = 0.00051;
// A cut moves to the next frame if that comes within this time. A longer wait is a still picture, as in a
// recording of a screen, and the cut stays where it was asked for.
constexpr double longest_move = 0.25;

}  // namespace

void Timeline::push(TimedFrame frame, std::vector<RepeatedFrame>& ready) {
  if (start_ && !first_time_ && frame.time < *start_ - rounding) {
    before_start_ = std::move(frame);
    return;
  }
  keep_still(frame.time, ready);
  frame.time < end_ - rounding ? keep(std::move(frame), ready) : fill_until(end_, ready);
}

void Timeline::keep_still(double next, std::vector<RepeatedFrame>& ready) {
  std::optional<TimedFrame> still = std::exchange(before_start_, std::nullopt);
  if (!still || !start_ || next - *start_ <= longest_move) return;
  still->time = *start_;
  still->duration = next - *start_;
  keep(std::move(*still), ready);
}

void Timeline::keep(TimedFrame frame, std::vector<RepeatedFrame>& ready) {
  if (!first_time_) first_time_ = frame.time;
  if (frame.time + frame.duration > end_ + longest_move) frame.duration = end_ - frame.time;
  if (!rate_) return ready.push_back({std::move(frame)});
  if (held_) {
    // Each place goes to the frame that is nearest in time, but to none that is over half a place early.
    const double lead = std::min(1 / value_of(*rate_), frame.time - held_->time) / 2;
    fill_until(frame.time - lead + std::min(rounding, lead / 4), ready);
  }
  held_ = std::move(frame);
}

void Timeline::fill_until(double time, std::vector<RepeatedFrame>& ready) {
  if (!held_ || !rate_ || !first_time_) return;
  const double places = (std::min(time, end_ - rounding) - *first_time_) * value_of(*rate_);
  const std::int64_t until = std::max<std::int64_t>(std::llround(std::ceil(places)), 1);
  TimedFrame frame = *std::exchange(held_, std::nullopt);
  if (until <= filled_) return;
  frame.time = *first_time_ + static_cast<double>(filled_) * rate_->denominator / rate_->numerator;
  frame.duration = 1 / value_of(*rate_);
  ready.push_back({std::move(frame), until - std::exchange(filled_, until)});
}

void Timeline::flush(std::vector<RepeatedFrame>& ready) {
  if (before_start_) keep_still(before_start_->time + before_start_->duration, ready);
  if (held_ && rate_) fill_until(held_->time + held_->duration - 0.5 / value_of(*rate_) + rounding, ready);
}

io::Cut Timeline::cut(Ratio rate) const {
  const double first = first_time_.value_or(0);
  io::Cut cut{.first_frame = first};
  if (start_) cut.start = first - *start_ <= longest_move ? first : *start_;
  // The other tracks last as long as the last frame does.
  const double frames = std::ceil((end_ - rounding - first) * value_of(rate));
  cut.end = std::min(first + frames / value_of(rate), end_ + longest_move);
  return cut;
}

}  // namespace pixkiln::jobs
