// Blurs of any type but bits, each channel by itself unless alpha is declared: see declare_alpha(). Sums
// are at least as precise as f32, or
// as f64 for i32 and f64, and integers are rounded once at the end.
#pragma once

#include <vector>

#include "pixkiln/border.hpp"
#include "pixkiln/grown_struct.hpp"
#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct GaussianOptions {
  double sigma = 1;
  /// 0 stands for three sigmas, rounded up.
  int radius = 0;
  Border border = Border::mirror;
  /// Of a constant border: one number, or one for each channel. None is 0.
  std::vector<double> value{};

  static constexpr auto bound_members() {
    return std::tuple(&GaussianOptions::sigma, &GaussianOptions::radius);
  }
};

Image gaussian_blur(const Image& image, const GaussianOptions& options = {});

struct BoxOptions {
  int width = 3;
  int height = 3;
  Border border = Border::mirror;
  /// Of a constant border: one number, or one for each channel. None is 0.
  std::vector<double> value{};

  static constexpr auto bound_members() { return std::tuple(&BoxOptions::width, &BoxOptions::height); }
};

/// The mean of a window. One of an even size reaches further left and up. Past about 25x25, a larger window
/// takes no longer. A NaN or infinity affects only the windows that hold it.
Image box_blur(const Image& image, const BoxOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
