#include "ops/fields/stages.hpp"

#include <utility>

namespace pixkiln::fields {
namespace {

using frames::have_same_planes;

Frame as_progressive(const Frame& frame) {
  return frames::with_fields(frame, FieldOrder::progressive);
}

}  // namespace

void Detelecine::push(StagedFrame frame, StagedFrames& ready) {
  constexpr std::size_t least_lookahead = 10;
  constexpr std::size_t most_lookahead = 300;
  constexpr std::size_t most_bytes = std::size_t{512} << 20;
  if (frame.is_film) {
    flush(ready);
    opened_ = true;
    ready.push_back(std::move(frame));
    return;
  }
  frame.frame = frames::in_planes(frame.frame);
  if (!waiting_.empty() && !have_same_planes(waiting_.back().timed.frame, frame.frame)) flush(ready);
  std::optional<Succession> succession;
  if (!waiting_.empty()) succession = measure_succession(waiting_.back().timed.frame, frame.frame);
  tracker_.add(succession);
  const std::size_t room = std::min(most_lookahead, most_bytes / frame.frame.format().bytes());
  waiting_.push_back({std::move(frame), succession});
  while (waiting_.size() > least_lookahead && (waiting_.size() > room || tracker_.is_settled()))
    release_oldest(ready);
}

void Detelecine::flush(StagedFrames& ready) {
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
  if (trust_in_fit(tracker_.noise()) * seen.fits_own.at(verdict.top_first ? 0 : 1) > plainly &&
      std::ranges::min(seen.change) > beyond_noise)
    return std::nullopt;
  return rebuild({*released_, frame.frame, frame.frame}, Method::weave, {verdict.top_first});
}

void Detelecine::release_oldest(StagedFrames& ready) {
  if (!std::exchange(opened_, true)) {
    const std::vector<Verdict> path = tracker_.best_path();
    if (2 * std::ranges::count(path, Phase::video, &Verdict::phase) < std::ssize(path))
      findings_.film_rate = Ratio{4, 5};
  }
  const Verdict verdict = tracker_.take();
  const StagedFrame& frame = waiting_.front().timed;
  // Four frames share the time of five. `lead` is in video frames.
  const auto release_film = [&](Frame film, double lead) {
    const double time = frame.time + (released_ ? lead : std::max(lead, 0.0)) * frame.duration;
    ready.push_back({{std::move(film), time, 1.25 * frame.duration}, true});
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

void Deinterlacer::push(StagedFrame frame, StagedFrames& ready) {
  if (bob_ || examines(frame.frame)) frame.frame = frames::in_planes(frame.frame);
  const Frame* last = current_ ? &current_->frame : previous_ ? &*previous_ : nullptr;
  if (last != nullptr && !have_same_planes(*last, frame.frame)) flush(ready);
  // Where the rate varies, a frame lasts until the next.
  if (current_ && frame.time > current_->time) current_->duration = frame.time - current_->time;
  if (current_) release(*current_, &frame.frame, ready);
  current_ = std::move(frame);
  if (!examines(current_->frame)) release(*current_, nullptr, ready);
}

void Deinterlacer::flush(StagedFrames& ready) {
  if (current_) release(*current_, nullptr, ready);
  previous_.reset();
}

bool Deinterlacer::examines(const Frame& frame) const {
  return !flagged_only_ || is_interlaced(frame.format());
}

bool Deinterlacer::needs_filter(const Frame& frame, const Frame* next) const {
  if (!examines(frame)) return false;
  if (mode_ == Deinterlace::yadif || mode_ == Deinterlace::bwdif) return true;
  // A lone frame shows no motion, so its flag is all there is to go by.
  if (!previous_ && next == nullptr) return is_interlaced(frame.format());
  // The last frame has one neighbour to go by, so what that was has a say.
  const bool expected = next == nullptr && filtered_previous_;
  return is_combed({previous_ ? *previous_ : *next, frame, next != nullptr ? *next : *previous_}, expected);
}

void Deinterlacer::release(const StagedFrame& current, const Frame* next, StagedFrames& ready) {
  const Frame& frame = current.frame;
  const Neighbourhood frames{previous_ ? *previous_ : frame, frame, next != nullptr ? *next : frame};
  const bool filtered = needs_filter(frame, next);
  const bool top_first = frame.format().fields != FieldOrder::bottom_first;
  const int outputs =
      bob_ && (is_interlaced(frame.format()) || findings_.opening_fields != FieldOrder::progressive) ? 2 : 1;
  const double duration = current.duration / outputs;
  for (int field = 0; field < outputs; ++field) {
    const bool first = field == 0;
    const bool at_an_end = first ? !previous_ && next != nullptr : next == nullptr;
    const Method bwdif = at_an_end ? Method::bwdif_within_field : Method::bwdif;
    const Method method = mode_ == Deinterlace::yadif ? Method::yadif : bwdif;
    ready.push_back({{filtered ? rebuild(frames, method, {top_first == first, first}) : as_progressive(frame),
                      current.time + field * duration, duration}});
  }
  previous_ = frame;
  filtered_previous_ = filtered;
  current_.reset();
}

}  // namespace pixkiln::fields
