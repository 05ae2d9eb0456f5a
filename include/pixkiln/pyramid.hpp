// Gaussian and Laplacian pyramids. Integer results are OpenCV's, bit for bit, except that pyramid_down() and
// pyramid_up() weigh colour by declared alpha: see declare_alpha().
#pragma once

#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// `cv::pyrDown` of u8, u16, i16 or f32: half the size, rounded up.
Image pyramid_down(const Image& image);

/// `cv::pyrUp` of u8, u16, i16 or f32: twice the size.
Image pyramid_up(const Image& image);

/// Of u8 or i16: `bands` images of i16 detail, finest first, then the coarsest Gaussian level as i16.
std::vector<Image> laplacian_pyramid(const Image& image, int bands);

/// The i16 image whose laplacian_pyramid() this is.
Image collapse_pyramid(const std::vector<Image>& levels);

/// OpenCV's `normalizeUsingWeightMap`: i16 sums over one channel of weights. With f32 weights that is
/// `trunc(sum / (weight + 1e-5))`, and with i16 weights `trunc(256 * sum / (weight + 1))`.
Image normalise_by_weights(const Image& sums, const Image& weights);

}  // namespace pixkiln
#pragma GCC visibility pop
