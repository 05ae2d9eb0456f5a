#include "ops/frames/peak_follower.hpp"

#include <cmath>

#include "ops/frames/tone_map.hpp"

namespace pixkiln::frames {

void PeakFollower::push(StagedFrame frame, StagedFrames& ready) {
  // From 203 to 1000 nits is 0.17. Too low a peak clips highlights, and too high a one only dims them, so it
  // rises faster than it falls. It waits first, in case a light blinks.
  constexpr double rise_per_second = 0.08;
  constexpr double fall_per_second = 0.02;
  constexpr double waiting_seconds = 3;
  // The median changes by about a stop. Such a jump hides one of the peak.
  constexpr double cut = 0.07;

  FrameFormat format = frame.frame.format();
  if (is_hdr(format) && !(format.peak_nits > 0)) {
    const Light light = measure_light(frame.frame);
    const double peak = pq_of(light.peak_nits);
    const double median = pq_of(light.median_nits);
    if (!median_ || std::abs(median - *median_) > cut) peak_ = peak;
    median_ = median;
    seconds_below_peak_ = peak < peak_ ? seconds_below_peak_ + frame.duration : 0;
    const double fall = seconds_below_peak_ > waiting_seconds ? fall_per_second : 0;
    peak_ = std::clamp(peak, peak_ - fall * frame.duration, peak_ + rise_per_second * frame.duration);
    format.peak_nits = static_cast<float>(nits_of(peak_));
    frame.frame = Frame(format, frame.frame.planes());
  }
  ready.push_back(std::move(frame));
}

}  // namespace pixkiln::frames
