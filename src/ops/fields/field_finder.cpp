// Interlacing, told from the pictures and not from their flags.
#include <fmt/format.h>

#include "base/syntax.hpp"
#include "ops/fields/stages.hpp"

namespace pixkiln::fields {
namespace {

// One frame that plainly contradicts a kind costs 1. Combing that stays is worse than a needless look for it,
// so frames that only look progressive count less.
constexpr double switch_cost = 1.5;
constexpr double progressive_weight = 0.4;
// A frame between two stretches joins the interlaced one, unless it speaks against that by this much.
constexpr double doubt = 0.2;
// Where the pictures say nothing, as in a still, the first frame's flag decides.
constexpr double against_flag_cost = 0.25;

}  // namespace

void FieldFinder::push(StagedFrame frame, StagedFrames& ready) {
  constexpr std::size_t least_lookahead = 12;
  constexpr std::size_t most_lookahead = 60;
  frame.frame = frames::in_planes(frame.frame);
  if (!waiting_.empty() &&
      (frame.is_film || !frames::have_same_planes(waiting_.back().staged.frame, frame.frame)))
    flush(ready);
  if (frame.is_film) {
    ++findings_.film;
    findings_.opening_fields = findings_.opening_fields.value_or(FieldOrder::progressive);
    ready.push_back(std::move(frame));
    return;
  }
  waiting_.push_back({std::move(frame)});
  if (const std::size_t count = waiting_.size(); count >= 3) {
    const FieldSigns signs =
        measure_fields({waiting_[count - 3].staged.frame, waiting_[count - 2].staged.frame,
                        waiting_[count - 1].staged.frame});
    const double whole = progressive_weight * signs.progressive;
    waiting_[count - 2].costs = {signs.interlaced, whole + std::max(-signs.top_first, 0.0),
                                 whole + std::max(signs.top_first, 0.0)};
  }
  // The opening settles the output's rate, so it may wait longer for something to move.
  const auto is_clear = [&] {
    Costs costs = costs_from_oldest();
    std::ranges::sort(costs);
    return findings_.opening_fields || costs[1] - costs[0] > 2 * against_flag_cost;
  };
  while (waiting_.size() > least_lookahead && (waiting_.size() > most_lookahead || is_clear()))
    release_oldest(ready);
}

void FieldFinder::flush(StagedFrames& ready) {
  while (!waiting_.empty()) release_oldest(ready);
  released_.reset();
}

// Of the cheapest way through all waiting frames, for each kind that the oldest may have.
FieldFinder::Costs FieldFinder::costs_from_oldest() const {
  Costs costs{};
  for (auto frame = waiting_.rbegin(); frame != waiting_.rend(); ++frame) {
    const double by_switching = std::ranges::min(costs) + switch_cost;
    for (std::size_t kind = 0; kind < costs.size(); ++kind)
      costs.at(kind) = frame->costs.at(kind) + std::min(costs.at(kind), by_switching);
  }
  return costs;
}

void FieldFinder::release_oldest(StagedFrames& ready) {
  StagedFrame& frame = waiting_.front().staged;
  Costs costs = costs_from_oldest();
  const auto expected = static_cast<std::size_t>(released_.value_or(frame.frame.format().fields));
  const double to_stay = switch_cost + (released_ == FieldOrder::progressive ? -doubt : doubt);
  costs.at(expected) -= released_ ? to_stay : against_flag_cost;
  const auto kind = static_cast<std::size_t>(std::ranges::min_element(costs) - costs.begin());
  released_ = static_cast<FieldOrder>(kind);
  ++findings_.video.at(kind);
  if (!findings_.opening_fields) findings_.opening_fields = released_;
  frame.frame = frames::with_fields(frame.frame, static_cast<FieldOrder>(kind));
  ready.push_back(std::move(frame));
  waiting_.pop_front();
}

void CombWatch::push(StagedFrame frame, StagedFrames& ready) {
  // No interlaced format is taller.
  constexpr int tallest = 1152;
  const FrameFormat& format = frame.frame.format();
  if (told_ || frame.is_film || is_interlaced(format) || format.height > tallest) {
    lumas_.clear();
  } else {
    look_at(frame.frame);
  }
  ready.push_back(std::move(frame));
}

void CombWatch::look_at(const Frame& frame) {
  // A look needs a frame's two neighbours, so a glance is four looks: enough to meet a combed frame of a 3:2
  // pattern. A combed frame is followed up for a whole round of that pattern.
  constexpr int frames_between_looks = 48;
  constexpr int glance = 6;
  constexpr int follow_up = 5;
  constexpr int enough_combed = 3;
  if (count_++ % frames_between_looks == 0) looks_left_ = std::max(looks_left_, glance);
  if (looks_left_ == 0) {
    lumas_.clear();
    combed_ = 0;
    return;
  }
  --looks_left_;
  const Frame luma =
      convert(frame, layout_of(frame.format().pixels).depth > 8 ? PixelFormat::gray16 : PixelFormat::gray);
  if (!lumas_.empty() && !frames::have_same_planes(lumas_.back(), luma)) lumas_.clear();
  lumas_.push_back(luma);
  if (lumas_.size() < 3) return;
  const FieldSigns signs = measure_fields({lumas_[0], lumas_[1], lumas_[2]});
  lumas_.pop_front();
  if (signs.interlaced < 1) return;
  looks_left_ = follow_up;
  told_ = ++combed_ == enough_combed;
  if (!told_) return;
  findings_.notices.push_back(
      fmt::format("the pictures are interlaced, though the clip is not flagged so, and they stay combed; {} "
                  "deinterlaces them",
                  spell_flag("auto", "picture.automatic")));
}

}  // namespace pixkiln::fields
