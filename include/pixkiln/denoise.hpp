// Noise taken out of still images. VideoPipeline does the same for clips.
#pragma once

#include <optional>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// `medium` comes nearest to the picture without its noise. `light` leaves some grain, and `strong` gives up
/// faint detail for a smoother result.
enum class DenoiseStrength { light, medium, strong };

struct DenoiseOptions {
  DenoiseStrength strength = DenoiseStrength::medium;
  /// The noise's standard deviation, in levels of 255 whatever the type. Without it, it is measured.
  std::optional<double> noise{};
};

/// Non-local means, of u8 or u16. Declared alpha stays as it is. The result is the same on every device.
Image denoise(const Image& image, const DenoiseOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
