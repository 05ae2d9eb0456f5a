#include "ops/fields/stages.hpp"

#include "base/frame_layout.hpp"

namespace pixkiln::fields {
namespace {

Frame as_progressive(const Frame& frame) {
  FrameFormat format = frame.format();
  format.fields = FieldOrder::progressive;
  return {format, frame.planes()};
}

}  // namespace

void Detelecine::push(TimedFrame frame, std::vector<TimedFrame>& ready) {
  constexpr std::size_t least_lookahead = 10;
  constexpr std::size_t most_lookahead = 300;
  constexpr std::size_t most_bytes = std::size_t{512} << 20;
  if (!waiting_.empty() && !have_same_planes(waiting_.back().timed.frame, frame.frame)) flush(ready);
  std::optional<Succession> succession;
  if (!waiting_.empty()) succession = measure_succession(waiting_.back().timed.frame, frame.frame);
  tracker_.add(succession);
  const std::size_t room = std::min(most_lookahead, most_bytes / frame.frame.format().bytes());
  waiting_.push_back({std::move(frame), succession});
  while (waiting_.size() > least_lookahead && (waiting_.size() > room || tracker_.is_settled()))
    release_oldest(ready);
}

void Detelecine::flush(std::vector<TimedFrame>& ready) {
  while (!waiting_.empty()) release_oldest(ready);
  released_.reset();
}

// Nothing if an edit took the film frame's other field.
std::optional<Frame> Detelecine::weave_oldest(const Verdict& verdict) const {
  if (!verdict.continues || !released_) return std::nullopt;
  const auto& [frame, succession] = waiting_.front();
  // An edit that keeps the phase shows only here: the weave is worse than the frame, by more than noise.
  const double beyond_noise = 2 + 3 * tracker_.noise();
  // Lossy coding blurs a frame's two fields into each other.
  const double plainly = std::min(0.3 + tracker_.noise() / 3, 0.97);
  const Succession seen = succession.value_or(Succession{});
  if (seen.fits_own.at(verdict.top_first ? 0 : 1) > plainly && std::ranges::min(seen.change) > beyond_noise)
    return std::nullopt;
  return rebuild({*released_, frame.frame, frame.frame}, Method::weave, {verdict.top_first});
}

void Detelecine::release_oldest(std::vector<TimedFrame>& ready) {
  if (!opens_with_film_) {
    const std::vector<Verdict> path = tracker_.best_path();
    opens_with_film_ = 2 * std::ranges::count(path, Phase::video, &Verdict::phase) < std::ssize(path);
  }
  const Verdict verdict = tracker_.take();
  const TimedFrame& frame = waiting_.front().timed;
  // Four frames share the time of five. `lead` is in video frames.
  const auto release_film = [&](Frame film, double lead) {
    const double time = frame.time + (released_ ? lead : std::max(lead, 0.0)) * frame.duration;
    ready.push_back({std::move(film), time, 1.25 * frame.duration});
  };
  switch (verdict.phase) {
    case Phase::aa:
      release_film(as_progressive(frame.frame), 0);
      break;
    case Phase::bb:
      release_film(as_progressive(frame.frame), 0.25);
      break;
    case Phase::bc:
      break;
    case Phase::cd:
      if (std::optional<Frame> woven = weave_oldest(verdict)) release_film(*woven, -0.5);
      break;
    case Phase::dd:
      release_film(as_progressive(frame.frame), -0.25);
      break;
    case Phase::video:
      ready.push_back(frame);
  }
  released_ = frame.frame;
  waiting_.pop_front();
}

void Deinterlacer::push(TimedFrame frame, std::vector<TimedFrame>& ready) {
  const Frame* last = current_ ? &current_->frame : previous_ ? &*previous_ : nullptr;
  if (last != nullptr && !have_same_planes(*last, frame.frame)) flush(ready);
  // Where the rate varies, a frame lasts until the next.
  if (current_ && frame.time > current_->time) current_->duration = frame.time - current_->time;
  if (current_) release(&frame.frame, ready);
  current_ = std::move(frame);
  if (!examines(current_->frame)) release(nullptr, ready);
}

void Deinterlacer::flush(std::vector<TimedFrame>& ready) {
  if (current_) release(nullptr, ready);
  previous_.reset();
}

bool Deinterlacer::examines(const Frame& frame) const {
  return mode_ != Deinterlace::automatic || is_interlaced(frame.format());
}

bool Deinterlacer::needs_filter(const Frame* next) const {
  const Frame& frame = current_->frame;
  if (mode_ == Deinterlace::yadif || mode_ == Deinterlace::bwdif) return true;
  if (!examines(frame)) return false;
  // A lone frame shows no motion, so its flag is all there is to go by.
  if (!previous_ && next == nullptr) return is_interlaced(frame.format());
  // The last frame has one neighbour to go by, so what that was has a say.
  const bool expected = next == nullptr && filtered_previous_;
  return is_combed({previous_ ? *previous_ : *next, frame, next != nullptr ? *next : *previous_}, expected);
}

void Deinterlacer::release(const Frame* next, std::vector<TimedFrame>& ready) {
  const Frame& frame = current_->frame;
  const Neighbourhood frames{previous_ ? *previous_ : frame, frame, next != nullptr ? *next : frame};
  const bool filtered = needs_filter(next);
  const bool top_first = frame.format().fields != FieldOrder::bottom_first;
  const int outputs = bob_ ? 2 : 1;
  const double duration = current_->duration / outputs;
  for (int field = 0; field < outputs; ++field) {
    const bool first = field == 0;
    const bool at_an_end = first ? !previous_ && next != nullptr : next == nullptr;
    const Method bwdif = at_an_end ? Method::bwdif_within_field : Method::bwdif;
    const Method method = mode_ == Deinterlace::yadif ? Method::yadif : bwdif;
    ready.push_back({filtered ? rebuild(frames, method, {top_first == first, first}) : as_progressive(frame),
                     current_->time + field * duration, duration});
  }
  previous_ = frame;
  filtered_previous_ = filtered;
  current_.reset();
}

}  // namespace pixkiln::fields
