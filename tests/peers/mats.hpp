// Copies between our pixels and OpenCV's.
#pragma once

#include <map>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "pixkiln/pixels.hpp"

namespace pixkiln::test {

inline cv::Mat to_mat(const PixelView& pixels) {
  // Or it might run its own OpenCL kernels, which are no oracle.
  cv::ocl::setUseOpenCL(false);
  const int depth =
      std::map<Sample, int>{{Sample::u8, CV_8U}, {Sample::i16, CV_16S}, {Sample::f32, CV_32F}}.at(
          pixels.shape.type);
  return cv::Mat(pixels.shape.height, pixels.shape.width, CV_MAKETYPE(depth, pixels.shape.channels),
                 const_cast<void*>(pixels.data), pixels.stride)
      .clone();
}

inline HostImage from_mat(const cv::Mat& mat) {
  return HostImage(
      PixelView{{mat.cols, mat.rows, mat.channels(), mat.depth() == CV_8U ? Sample::u8 : Sample::i16},
                mat.data,
                mat.step});
}

}  // namespace pixkiln::test
