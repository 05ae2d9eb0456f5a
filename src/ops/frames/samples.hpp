// What a sample's number means, and the steps that change it.
#pragma once

#include "ops/frames/frames.hpp"

namespace pixkiln::frames {

struct Coding {
  /// 0 for floats, in which luma and RGB run from 0 to 1, and chroma from -1/2 to 1/2.
  int depth = 0;
  bool full_range = false;
  bool chroma = false;

  [[nodiscard]] Sample type() const {
    return depth == 0 ? Sample::f32 : depth > 8 ? Sample::u16 : Sample::u8;
  }
  [[nodiscard]] int highest() const { return (1 << depth) - 1; }
  /// The sample for black or for no colour.
  [[nodiscard]] double zero() const;
  /// From there to white, or across all chroma.
  [[nodiscard]] double extent() const;
  bool operator==(const Coding&) const = default;
};

Coding coding_of(const FrameFormat& format, bool chroma);

/// The image holds numbers of the coding `from`, in any type.
Image requantise(const Image& image, const Coding& from, const Coding& to, bool dither = false);
/// The image's size, all black or without colour.
Image blank_like(const Image& image, const Coding& coding);

/// Along each axis -1, 0 or 1: on the first, amid, or on the last of its luma samples.
Point side_of(ChromaSiting siting);

using Matrix3 = std::array<std::array<double, 3>, 3>;
/// Between the format's channels and R'G'B', all as floats.
Matrix3 to_rgb(const FrameFormat& format);
Matrix3 from_rgb(const FrameFormat& format);

/// R'G'B' in floats, of a frame in YUV without subsampling.
Image rgb_floats(const Frame& frame);

/// From floats in one format's colours to floats in another's.
Channels change_matrix(const Channels& channels, const FrameFormat& from, const FrameFormat& to);

}  // namespace pixkiln::frames
