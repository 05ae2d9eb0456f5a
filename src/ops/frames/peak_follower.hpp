#pragma once

#include "ops/frames/stage.hpp"

namespace pixkiln::frames {

/// Gives `peak_nits` to HDR frames that lack it. Within a shot the peak changes too slowly to be seen.
class PeakFollower : public Stage {
 public:
  void push(StagedFrame frame, StagedFrames& ready) override;
  void flush(StagedFrames& /*ready*/) override { median_.reset(); }

 private:
  /// These two are PQ signals, in which equal steps are about equally visible.
  std::optional<double> median_;
  double peak_ = 0;
  double seconds_below_peak_ = 0;
};

}  // namespace pixkiln::frames
