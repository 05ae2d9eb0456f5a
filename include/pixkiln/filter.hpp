// Filters of a pixel's neighbourhood. The conventions are OpenCV's.
//
// Each takes a `border`, which says what lies outside the image. The `value` of a constant border is on the
// scale of the samples: one number, or one for each channel. None is 0.
#pragma once

#include <optional>
#include <vector>

#include "pixkiln/border.hpp"
#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct ConvolveOptions {
  /// Rows of weights. They are not flipped, and weight `size / 2` of each axis lies on the pixel.
  std::vector<std::vector<double>> weights{};
  /// Makes the filter separable: `weights` is then one row, and these are the weights down a column.
  std::vector<double> down{};
  /// The result's type, if it is not the image's.
  std::optional<Sample> to{};
  Border border = Border::mirror;
  std::vector<double> value{};
};

/// The weighted sum of a window, each channel by itself. Sums are f32, or f64 for i32 and f64, and integers
/// are rounded and saturated once at the end. Weights that separate run as two passes, however they are
/// given.
Image convolve(const Image& image, const ConvolveOptions& options);

struct MedianOptions {
  /// The side of the square window. It is odd.
  int size = 3;
  Border border = Border::replicate;
  std::vector<double> value{};
};

/// Of any type, each channel by itself. NaN counts as larger than any number.
Image median(const Image& image, const MedianOptions& options = {});

struct BilateralOptions {
  /// The window is a disc of radius `size / 2`. With 0, the radius is 1.5 times `sigma_space`.
  int size = 0;
  /// On the scale of the samples. The default is a tenth of white.
  std::optional<double> sigma_colour{};
  double sigma_space = 3;
  Border border = Border::mirror;
  std::vector<double> value{};
};

/// A blur that keeps edges: a neighbour counts less the more it differs, summed over all channels.
Image bilateral(const Image& image, const BilateralOptions& options = {});

struct UnsharpOptions {
  double sigma = 1;
  double amount = 1;
  /// A sample stays as it is if it differs less than this from the blur.
  double threshold = 0;
  Border border = Border::mirror;
  std::vector<double> value{};
};

/// `image + amount * (image - gaussian_blur(image))`, rounded once. Declared alpha stays as it is.
Image unsharp(const Image& image, const UnsharpOptions& options = {});

struct SobelOptions {
  /// The order of the derivative along each axis. If both are 0, the result is the gradient's length.
  int dx = 0;
  int dy = 0;
  /// 3, 5 or 7, or 1 for a derivative without smoothing.
  int size = 3;
  /// By default i16 for a derivative of u8 or i8 up to size 5, f64 for i32 and f64, and otherwise f32.
  std::optional<Sample> to{};
  Border border = Border::mirror;
  std::vector<double> value{};
};

/// Of each channel. The weights are whole numbers, so a slope of 1 gives 8 at size 3.
Image sobel(const Image& image, const SobelOptions& options = {});

struct LaplacianOptions {
  /// 1 weighs the four nearest pixels. 3, 5 and 7 add up Sobel's second derivatives.
  int size = 1;
  /// As for sobel().
  std::optional<Sample> to{};
  Border border = Border::mirror;
  std::vector<double> value{};
};

Image laplacian(const Image& image, const LaplacianOptions& options = {});

/// How a gradient's length is measured: |dx| + |dy|, or the root of their squares.
enum class Norm { l1, l2 };

struct CannyOptions {
  /// An edge must pass `high` somewhere, and goes on while it passes `low`. Both are lengths of Sobel's
  /// gradient, which is 4 at a step of 1. The defaults are 100 and 200 for u8, and as much of white for
  /// others.
  std::optional<double> low{};
  std::optional<double> high{};
  Norm norm = Norm::l1;
  Border border = Border::replicate;
  std::vector<double> value{};
};

/// Bits, with ink on the edges. Each pixel takes its steepest channel. Blur a noisy image first.
Image canny(const Image& image, const CannyOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
