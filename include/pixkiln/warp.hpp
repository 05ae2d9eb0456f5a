// Moves pixels by a matrix or a map, for bits, u8, u16 and f32. The conventions are OpenCV's: x runs right, y
// runs down, and the centre of the first pixel is (0, 0). Each place is rounded to 1/128 of a pixel, and
// every device gives the same result.
//
// Nothing is averaged where the image shrinks, so resize() it first if it would lose more than half its size.
// Bits are sampled as grey and thresholded again. Colour is weighed by declared alpha: see declare_alpha().
// The result has the image's metadata, including its resolution.
#pragma once

#include <vector>

#include "pixkiln/border.hpp"
#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

enum class Sampling {
  nearest,
  bilinear,
  /// Keys' cubic with a = -0.75, as in OpenCV. It is sharper, and overshoots at edges.
  cubic,
};

struct WarpOptions {
  /// Two rows of three for an affine map, or three for a perspective. It takes (x, y, 1) of the image to its
  /// place in the result.
  std::vector<std::vector<double>> matrix{};
  /// Of the result. 0 is the image's.
  int width = 0;
  int height = 0;
  Sampling sampling = Sampling::bilinear;
  Border border = Border::constant;
  /// Of a constant border, on the scale of the samples: one number, or one for each channel. None is 0.
  std::vector<double> value{};
  /// The matrix takes the result to the image instead, and may then be singular.
  bool inverse = false;
};

/// Throws ArgumentError for a matrix that is not finite, or has no inverse.
///
/// If a perspective's horizon crosses the result, only the side on which the image's centre lands shows the
/// image. The other is `value`, whatever the border.
Image warp(const Image& image, const WarpOptions& options);

struct RemapOptions {
  /// Of the result. 0 is the map's.
  int width = 0;
  int height = 0;
  Sampling sampling = Sampling::bilinear;
  Border border = Border::constant;
  /// As in WarpOptions.
  std::vector<double> value{};
};

/// `map` has two channels of f32: the x and y in `image` from which each pixel of the result comes. Where
/// either is NaN the result is `value`, whatever the border.
///
/// A map of another size than the result is a mesh, which is interpolated bilinearly. Its nodes are evenly
/// spaced, and those at its corners lie on the result's corner pixels: column `i` of `n` belongs to
/// x = i * (width - 1) / (n - 1). A node that is not finite blanks the cells around it.
Image remap(const Image& image, const Image& map, const RemapOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
