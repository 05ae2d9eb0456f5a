// Morphology with a rectangle, a disc or any mask. On bits a rectangle gives Leptonica's `pixDilateBrick` and
// its kin: dilation grows the ink. On numbers it gives the window's maximum or minimum in each
// channel, so dilation grows what is bright. subtract() takes one image of bits from another.
#pragma once

#include <vector>

#include "pixkiln/grown_struct.hpp"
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

/// What a brick holds of its width and height. These are the shapes of OpenCV's getStructuringElement.
enum class BrickShape { rectangle, ellipse, cross };

/// Its origin is at `width / 2` and `height / 2`. Dilation stamps it on each pixel, as in SciPy; OpenCV
/// stamps it turned by half. It is at most 1001 pixels wide and high, except for a rectangle on bits, u8, u16
/// or f32.
struct Brick {
  int width = 3;
  int height = 3;
  Boundary boundary = Boundary::asymmetric;
  BrickShape shape = BrickShape::rectangle;
  /// Above 0, the brick is instead a disc: the pixels that are at most this far from its origin.
  double radius = 0;
  /// If given, the brick is instead the places in these rows that are not 0.
  std::vector<std::vector<double>> mask{};

  static constexpr auto bound_members() {
    return std::tuple(&Brick::width, &Brick::height, &Brick::boundary);
  }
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
