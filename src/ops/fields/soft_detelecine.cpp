#include <cmath>

#include "ops/fields/stages.hpp"

namespace pixkiln::fields {

// Of the pair that the held frame and `next` make, or 0 if they make none.
double SoftDetelecine::film_duration_with(const StagedFrame& next) {
  if (!held_ || held_->repeats_field == next.repeats_field) return 0;
  const double step = next.time - held_->time;
  // Once the pattern runs, the flags tell more than timestamps, which may be a field off.
  if (step > 0 && step < 1.5 * film_duration_) return film_duration_;
  // A stream states the rate of its video frames, of its film frames or of its fields. That is more exact
  // than two timestamps, which also may have a gap between them.
  const double measured = step / (held_->repeats_field ? 3 : 2) * 2.5;
  for (const Ratio share : {Ratio{4, 5}, Ratio{1, 1}, Ratio{2, 5}}) {
    const double duration = 1 / (value_of(rate_) * value_of(share));
    if (std::abs(measured / duration - 1) > 0.08) continue;
    if (!std::exchange(opened_, true)) findings_.film_rate = share;
    return duration;
  }
  return 0;
}

void SoftDetelecine::push(StagedFrame frame, StagedFrames& ready) {
  const double duration = film_duration_with(frame);
  if (!held_ || duration == 0) {
    flush(ready);
    held_ = std::move(frame);
    return;
  }
  film_duration_ = duration;
  release_as_film(*held_, held_->time, ready);
  release_as_film(frame, held_->time + duration, ready);
  held_.reset();
}

void SoftDetelecine::flush(StagedFrames& ready) {
  if (!held_) return;
  opened_ = true;
  // The last of an odd count has no partner.
  if (film_duration_ > 0 && held_->repeats_field != last_repeated_) {
    release_as_film(*held_, held_->time, ready);
  } else {
    ready.push_back(std::move(*held_));
  }
  held_.reset();
  film_duration_ = 0;
}

void SoftDetelecine::release_as_film(const StagedFrame& frame, double time, StagedFrames& ready) {
  last_repeated_ = frame.repeats_field;
  ready.push_back({{frames::with_fields(frame.frame, FieldOrder::progressive), time, film_duration_}, true});
}

}  // namespace pixkiln::fields
