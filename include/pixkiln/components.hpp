// The connected parts of the ink in an image of bits.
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

}  // namespace pixkiln
#pragma GCC visibility pop
