// The connected parts of the ink in an image of bits. One channel of u8 serves as well, such as a
// comparison's result: all but 0 is ink.
#pragma once

#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// Whether pixels that meet only at a corner are connected.
enum class Connectivity { four, eight };

struct ComponentOptions {
  Connectivity connectivity = Connectivity::eight;
};

/// The components of `mask` that hold a pixel of `seeds`, as Leptonica's `pixSeedfillBinary`.
Image seed_fill(const Image& seeds, const Image& mask, const ComponentOptions& options = {});

struct SizeFilter {
  /// In pixels. Both bounds are kept.
  int min_area = 1;
  int max_area = static_cast<int>(max_pixels);
  Connectivity connectivity = Connectivity::eight;
};

/// Removes the components that are too small or too large.
Image filter_components(const Image& image, const SizeFilter& filter = {});

struct Component {
  Rect box;
  int area = 0;
  bool operator==(const Component&) const = default;
};

/// In the order in which a scan along the rows meets them. Waits for the device.
std::vector<Component> components(const Image& image, const ComponentOptions& options = {});

/// i32: 0 for paper, and for ink its component's number in that order, from 1.
Image label(const Image& image, const ComponentOptions& options = {});

/// A component, with its measures.
struct Region {
  Rect box;
  int area = 0;
  /// The mean place of its pixels. The centre of the first pixel is (0, 0).
  double centroid_x = 0;
  double centroid_y = 0;
  /// Of each channel of the image that was measured, if there is one.
  std::vector<double> mean{};
};

/// In the order of label(). Waits for the device.
std::vector<Region> regions(const Image& mask, const ComponentOptions& options = {});
/// With each region's mean in `image`, which has the mask's size.
std::vector<Region> regions(const Image& mask, const Image& image, const ComponentOptions& options = {});

/// Bits, with ink also on the paper that has no way to the image's edge. The connectivity is the ink's, so
/// by default paper does not get through a corner.
Image fill_holes(const Image& image, const ComponentOptions& options = {});

/// f32: how far each pixel is from the nearest paper, in a straight line. Without any paper that is infinity.
Image distance(const Image& image);

}  // namespace pixkiln
#pragma GCC visibility pop
