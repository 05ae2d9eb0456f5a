// What VideoPipeline is a list of.
#pragma once

#include "base/frame_layout.hpp"
#include "pixkiln/video_pipeline.hpp"

namespace pixkiln::frames {

struct StagedFrame : TimedFrame {
  /// Telecine was undone, so no later stage has to look at its fields.
  bool is_film = false;
};

using StagedFrames = std::vector<StagedFrame>;

/// Takes frames in order, and appends those that it has finished to `ready`.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  virtual void push(StagedFrame frame, StagedFrames& ready) = 0;
  /// Gives up what it holds. The next frame has nothing to do with those before.
  virtual void flush(StagedFrames& /*ready*/) {}
};

/// What the stages learn of a clip.
struct Findings {
  /// The film's rate over the input's, if the clip opens with film.
  std::optional<Ratio> film_rate;
  /// Of the first frame that `automatic` judged.
  std::optional<FieldOrder> opening_fields;
  /// The frames that `automatic` judged: film, and the others by their FieldOrder.
  std::int64_t film = 0;
  std::array<std::int64_t, 3> video{};
  std::vector<std::string> notices;
};

/// Whether one frame's samples can be compared with another's.
inline bool have_same_planes(const Frame& a, const Frame& b) {
  return a.format().pixels == b.format().pixels && a.format().width == b.format().width &&
         a.format().height == b.format().height;
}

inline Frame with_fields(const Frame& frame, FieldOrder fields) {
  FrameFormat format = frame.format();
  format.fields = fields;
  return {format, frame.planes()};
}

inline Frame in_planes(const Frame& frame) {
  return convert(frame, planar_twin(frame.format().pixels));
}

}  // namespace pixkiln::frames
