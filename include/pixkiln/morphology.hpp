// Morphology with a rectangular brick of any size. On bits it gives Leptonica's `pixDilateBrick` and its
// kin: dilation grows the ink. On u8, u16 and f32 it gives the window's maximum or minimum in each channel,
// so dilation grows what is bright. subtract() takes one image of bits from another.
#pragma once

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// What erosion of bits finds outside the image. For other types the outside never counts.
enum class Boundary {
  /// Paper, so ink near the border goes.
  asymmetric,
  /// Ink.
  symmetric,
};

/// Its origin is at `width / 2` and `height / 2`.
struct Brick {
  int width = 3;
  int height = 3;
  Boundary boundary = Boundary::asymmetric;
};

Image dilate(const Image& image, const Brick& brick = {});
Image erode(const Image& image, const Brick& brick = {});
/// Erosion, then dilation.
Image open(const Image& image, const Brick& brick = {});
/// Dilation, then erosion.
Image close(const Image& image, const Brick& brick = {});
/// Closing as if the image lay on an endless plane of 0, so no sample gets smaller. With the symmetric
/// boundary it is close().
Image close_safe(const Image& image, const Brick& brick = {});

}  // namespace pixkiln
#pragma GCC visibility pop
