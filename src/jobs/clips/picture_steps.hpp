// All that happens to a clip's frames between a reader and a writer: the pipeline, the cut and the rate.
#pragma once

#include "jobs/clips/timeline.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln::jobs {

class PictureSteps {
 public:
  /// `options` are settled(). `writer`, if there is one, chooses the format that they leave open.
  PictureSteps(const VideoFormat& input, const VideoOptions& options, Timeline timeline,
               const io::VideoWriter* writer, Tracker& tracker);

  /// Takes the next frame, or nothing after the last, and gives those that are ready.
  std::vector<RepeatedFrame> push(std::optional<TimedFrame> frame);

  /// These two are settled once a frame has come out.
  [[nodiscard]] VideoFormat output() const;
  [[nodiscard]] io::Cut cut() const { return timeline_.cut(output().rate); }

  /// The closing notices, on what was found in the clip.
  void tell_findings() const;

 private:
  void tell_assumptions() const;

  VideoFormat input_;
  std::optional<Ratio> rate_;
  bool web_;
  Tracker& tracker_;
  PictureOptions picture_;
  VideoPipeline pipeline_;
  Timeline timeline_;
};

}  // namespace pixkiln::jobs
