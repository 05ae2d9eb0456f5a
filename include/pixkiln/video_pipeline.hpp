// What `video` does to pictures, frame by frame, for a player or transcoder.
#pragma once

#include <string>

#include "pixkiln/denoise.hpp"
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

/// Fields are dealt with first. Then a frame is turned, cropped, denoised and converted.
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
  /// Tells progressive, interlaced and telecined stretches apart, and finds the field order, from the
  /// pictures alone. `deinterlace` then chooses the filter for the interlaced ones.
  bool automatic = false;
  /// Over space and neighbouring frames, by as much as the noise that is measured calls for.
  std::optional<DenoiseStrength> denoise{};
  /// Shrinks the picture, in its shape, until it is no larger than this. It excludes a size in `output`.
  /// 0 is no limit.
  int fit_width = 0;
  int fit_height = 0;
  /// Scales to pixels that are square, in the shape in which the picture is displayed.
  bool square_pixels = false;
};

struct TimedFrame {
  Frame frame;
  /// In seconds.
  double time = 0;
  /// 0 on the way in stands for one frame at the input's rate.
  double duration = 0;
  /// Soft telecine: the stream asks for the first field to be shown again, so the frame lasts three fields.
  bool repeats_field = false;
};

/// Holds back a few frames to deinterlace or denoise. To detelecine it holds ten, or up to 300 while a still
/// picture hides the pattern. For one thread at a time.
class VideoPipeline {
 public:
  /// Throws ArgumentError if the options do not suit the input.
  VideoPipeline(const VideoFormat& input, const PictureOptions& options);
  VideoPipeline(VideoPipeline&&) noexcept;
  VideoPipeline& operator=(VideoPipeline&&) noexcept;
  ~VideoPipeline();

  /// With `detelecine` or `automatic`, rate and field order are settled once the first frame has come out.
  [[nodiscard]] VideoFormat output() const;

  /// Takes the next frame, and gives those that are ready. It may differ from the input's format in any way:
  /// one of another shape is fitted between black bars.
  [[nodiscard]] std::vector<TimedFrame> push(TimedFrame frame);
  /// Gives the frames that were held back. The next push() starts afresh, as after a seek.
  [[nodiscard]] std::vector<TimedFrame> flush();

  /// What the user should be told, such as that frames show combing and are not flagged. Each is given once.
  [[nodiscard]] std::vector<std::string> take_notices();
  /// With `automatic`, one line on what was found so far and what was done. Else empty.
  [[nodiscard]] std::string summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pixkiln
#pragma GCC visibility pop

PIXKILN_BINDS(PictureOptions, 5, self.detelecine, self.deinterlace, self.bob, self.crop, self.output);
PIXKILN_BINDS(TimedFrame, 3, self.frame, self.time, self.duration);
