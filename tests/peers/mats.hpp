// Copies between our pixels and OpenCV's.
#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "pixkiln/context.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::test {

/// By OpenCV's number for the depth.
inline constexpr std::array mat_types{Sample::u8,  Sample::i8,  Sample::u16, Sample::i16,
                                      Sample::i32, Sample::f32, Sample::f64};

inline cv::Mat to_mat(const PixelView& pixels) {
  // Or it might run its own OpenCL kernels, which are no oracle.
  cv::ocl::setUseOpenCL(false);
  const auto depth = static_cast<int>(std::ranges::find(mat_types, pixels.shape.type) - mat_types.begin());
  return cv::Mat(pixels.shape.height, pixels.shape.width, CV_MAKETYPE(depth, pixels.shape.channels),
                 const_cast<void*>(pixels.data), pixels.stride)
      .clone();
}

inline HostImage from_mat(const cv::Mat& mat) {
  return HostImage(
      PixelView{{mat.cols, mat.rows, mat.channels(), mat_types.at(mat.depth())}, mat.data, mat.step});
}

/// Ink where one channel is not 0.
inline HostImage bits_of(const cv::Mat& mat) {
  const cv::Mat mask = mat != 0;
  return reference::paint({mat.cols, mat.rows, 1, Sample::bit},
                          [&](int x, int y, int) { return mask.at<uchar>(y, x) / 255; });
}

/// The GPU schedule gets only the first two, since a driver takes a second to compile each kernel for each.
inline std::vector<Sample> types_to_try(Schedule schedule, std::vector<Sample> types) {
  if (schedule == Schedule::gpu) types.resize(2);
  return types;
}

/// How far a result may be from OpenCV's, for floats of about 0 to 1.
inline double bound_for(Sample type, double of_integers) {
  return type == Sample::f32 ? 1e-5 : type == Sample::f64 ? 1e-12 : of_integers;
}

}  // namespace pixkiln::test
