// What `video` does to pictures, frame by frame, for a player or transcoder.
#pragma once

#include "pixkiln/frame.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct VideoFormat {
  FrameFormat frame{};
  /// Frames a second.
  Ratio rate{25, 1};
  /// To be shown upright, frames are turned clockwise this often, and then mirrored left to right.
  int quarter_turns = 0;
  bool mirrored = false;
};

enum class Deinterlace {
  /// `decomb` for frames that are flagged interlaced, and nothing for others.
  automatic,
  off,
  /// `bwdif` for frames that show combing. Others stay untouched.
  decomb,
  /// These two take every frame, top field first unless it says otherwise, and give FFmpeg 5.1's bytes.
  yadif,
  bwdif,
};

/// In any letter case, with "auto" for `automatic`. Throws ArgumentError, listing the names.
Deinterlace parse_deinterlace(std::string_view name);

/// In the order in which they act.
struct PictureOptions {
  /// Gives back the film's frames wherever there is a 3:2 pattern.
  bool detelecine = false;
  Deinterlace deinterlace = Deinterlace::automatic;
  /// A frame for each field, at twice the rate.
  bool bob = false;
  /// Of the upright frame.
  Margins crop{};
  /// Without `pixels`, frames come out in the input's format.
  FrameConversion output{};
};

struct TimedFrame {
  Frame frame;
  /// In seconds.
  double time = 0;
  /// 0 on the way in stands for one frame at the input's rate.
  double duration = 0;
};

/// Holds back one frame to deinterlace, and ten to detelecine, or up to 300 while a still picture hides the
/// pattern. For one thread at a time.
class VideoPipeline {
 public:
  /// Throws ArgumentError if the options do not suit the input.
  VideoPipeline(const VideoFormat& input, const PictureOptions& options);
  VideoPipeline(VideoPipeline&&) noexcept;
  VideoPipeline& operator=(VideoPipeline&&) noexcept;
  ~VideoPipeline();

  /// With `detelecine`, rate and field order are settled once the first frame has come out.
  [[nodiscard]] VideoFormat output() const;

  /// Takes the next frame, and gives those that are ready. It may differ from the input's format in any way:
  /// one of another shape is fitted between black bars.
  [[nodiscard]] std::vector<TimedFrame> push(TimedFrame frame);
  /// Gives the frames that were held back. The next push() starts afresh, as after a seek.
  [[nodiscard]] std::vector<TimedFrame> flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pixkiln
#pragma GCC visibility pop
