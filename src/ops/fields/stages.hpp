// The stages of the pipeline that deal with fields, in the order in which they act.
#pragma once

#include "ops/fields/cadence.hpp"
#include "ops/frames/stage.hpp"

namespace pixkiln::fields {

using frames::Findings;
using frames::StagedFrame;
using frames::StagedFrames;

/// Soft telecine stores whole film frames, and has them last three fields and two in turn. This spaces them
/// evenly.
class SoftDetelecine : public frames::Stage {
 public:
  SoftDetelecine(Ratio rate, Findings& findings) : rate_(rate), findings_(findings) {}

  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& ready) override;

 private:
  double film_duration_with(const StagedFrame& next);
  void release_as_film(const StagedFrame& frame, double time, StagedFrames& ready);

  Ratio rate_;
  Findings& findings_;
  std::optional<StagedFrame> held_;
  /// Of a film frame, while the pattern lasts. Else 0.
  double film_duration_ = 0;
  bool last_repeated_ = false;
  bool opened_ = false;
};

/// Film frames come out progressive and evenly spaced, and all others as they went in.
class Detelecine : public frames::Stage {
 public:
  explicit Detelecine(Findings& findings) : findings_(findings) {}

  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& ready) override;

 private:
  struct Waiting {
    StagedFrame timed;
    std::optional<Succession> succession;
  };

  [[nodiscard]] std::optional<Frame> weave_oldest(const Verdict& verdict) const;
  void release_oldest(StagedFrames& ready);

  Findings& findings_;
  CadenceTracker tracker_;
  std::deque<Waiting> waiting_;
  std::optional<Frame> released_;
  bool opened_ = false;
};

/// Flags each frame that is not film with the field order that its stretch of the clip shows.
class FieldFinder : public frames::Stage {
 public:
  explicit FieldFinder(Findings& findings) : findings_(findings) {}

  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& ready) override;

 private:
  /// For each FieldOrder.
  using Costs = std::array<double, 3>;

  struct Waiting {
    StagedFrame staged;
    /// How much the frame speaks against each.
    Costs costs{};
  };

  [[nodiscard]] Costs costs_from_oldest() const;
  void release_oldest(StagedFrames& ready);

  Findings& findings_;
  std::deque<Waiting> waiting_;
  std::optional<FieldOrder> released_;
};

/// Changes nothing. Looks at a few of the frames that are not flagged interlaced, and tells if they are.
class CombWatch : public frames::Stage {
 public:
  explicit CombWatch(Findings& findings) : findings_(findings) {}

  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& /*ready*/) override { lumas_.clear(); }

 private:
  void look_at(const Frame& frame);

  Findings& findings_;
  std::deque<Frame> lumas_;
  std::int64_t count_ = 0;
  int looks_left_ = 0;
  int combed_ = 0;
  bool told_ = false;
};

class Deinterlacer : public frames::Stage {
 public:
  /// With `flagged_only`, frames that are not flagged interlaced are left alone in every mode. With `bob`,
  /// each frame gives two, unless `findings` has the clip open as progressive: then only those that are
  /// flagged do.
  Deinterlacer(Deinterlace mode, bool bob, bool flagged_only, const Findings& findings)
      : mode_(mode), bob_(bob), flagged_only_(flagged_only), findings_(findings) {}

  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& ready) override;

 private:
  [[nodiscard]] bool examines(const Frame& frame) const;
  [[nodiscard]] bool needs_filter(const Frame& frame, const Frame* next) const;
  void release(const StagedFrame& current, const Frame* next, StagedFrames& ready);

  Deinterlace mode_;
  bool bob_;
  bool flagged_only_;
  const Findings& findings_;
  std::optional<Frame> previous_;
  bool filtered_previous_ = false;
  std::optional<StagedFrame> current_;
};

}  // namespace pixkiln::fields
