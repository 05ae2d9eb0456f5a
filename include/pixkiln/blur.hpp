// Blurs of any type but bits, each channel by itself. Borders are mirrored without repeating the edge, as
// by default in OpenCV. Sums are f32, or f64 for i32 and f64, and integers are rounded once at the end.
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

/// The mean of a window. One of an even size reaches further left and up.
Image box_blur(const Image& image, const BoxOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
