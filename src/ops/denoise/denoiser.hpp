// The pipeline's stage for noise.
#pragma once

#include <deque>

#include "ops/denoise/noise.hpp"
#include "ops/frames/stage.hpp"

namespace pixkiln::denoising {

/// Averages each frame with the next, and with the result for the previous one, which stands for all before
/// it. Frames come out planar.
class Denoiser : public frames::Stage {
 public:
  explicit Denoiser(DenoiseStrength strength) : strength_(strength) {}

  void push(frames::StagedFrame frame, frames::StagedFrames& ready) override;
  void flush(frames::StagedFrames& ready) override;

 private:
  struct Held {
    frames::StagedFrame staged;
    /// In YUV or grey. Once the frame is denoised, its result.
    Frame planar;
    Pyramid pyramid;
  };

  void release(Held& current, const Held* next, frames::StagedFrames& ready);
  [[nodiscard]] bool is_cut(const Noise& luma) const;
  [[nodiscard]] double steady_noise(std::size_t plane, const Noise& noise, bool has_next);

  DenoiseStrength strength_;
  /// Nothing after a cut.
  std::optional<Held> previous_;
  std::optional<Held> current_;
  /// What was measured of each plane in the last frames since a cut.
  std::array<std::deque<double>, 3> history_;
};

}  // namespace pixkiln::denoising
