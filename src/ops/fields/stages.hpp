// The two stages of the pipeline that look at several frames. Both take planar frames.
#pragma once

#include "ops/fields/cadence.hpp"
#include "pixkiln/video_pipeline.hpp"

namespace pixkiln::fields {

/// Whether one frame's samples can be compared with another's.
inline bool have_same_planes(const Frame& a, const Frame& b) {
  return a.format().pixels == b.format().pixels && a.format().width == b.format().width &&
         a.format().height == b.format().height;
}

/// Film frames come out progressive and evenly spaced, and all others as they went in.
class Detelecine {
 public:
  void push(TimedFrame frame, std::vector<TimedFrame>& ready);
  void flush(std::vector<TimedFrame>& ready);

  /// Whether most of the first frames were film.
  [[nodiscard]] bool opens_with_film() const { return opens_with_film_.value_or(false); }

 private:
  struct Waiting {
    TimedFrame timed;
    std::optional<Succession> succession;
  };

  [[nodiscard]] std::optional<Frame> weave_oldest(const Verdict& verdict) const;
  void release_oldest(std::vector<TimedFrame>& ready);

  CadenceTracker tracker_;
  std::deque<Waiting> waiting_;
  std::optional<Frame> released_;
  std::optional<bool> opens_with_film_;
};

class Deinterlacer {
 public:
  Deinterlacer(Deinterlace mode, bool bob) : mode_(mode), bob_(bob) {}

  void push(TimedFrame frame, std::vector<TimedFrame>& ready);
  void flush(std::vector<TimedFrame>& ready);

 private:
  [[nodiscard]] bool examines(const Frame& frame) const;
  [[nodiscard]] bool needs_filter(const Frame* next) const;
  void release(const Frame* next, std::vector<TimedFrame>& ready);

  Deinterlace mode_;
  bool bob_;
  std::optional<Frame> previous_;
  bool filtered_previous_ = false;
  std::optional<TimedFrame> current_;
};

}  // namespace pixkiln::fields
