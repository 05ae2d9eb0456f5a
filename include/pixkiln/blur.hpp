// Blurs of any type but bits, each channel by itself unless alpha is declared: see declare_alpha(). Borders
// are mirrored without repeating the edge, as by default in OpenCV. Sums are at least as precise as f32, or
// as f64 for i32 and f64, and integers are rounded once at the end.
#pragma once

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct GaussianOptions {
  double sigma = 1;
  /// 0 stands for three sigmas, rounded up.
  int radius = 0;
};

Image gaussian_blur(const Image& image, const GaussianOptions& options = {});

struct BoxOptions {
  int width = 3;
  int height = 3;
};

/// The mean of a window. One of an even size reaches further left and up. Past about 25x25, a larger window
/// takes no longer. A NaN or infinity affects only the windows that hold it.
Image box_blur(const Image& image, const BoxOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
