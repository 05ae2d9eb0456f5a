// Puts an image on a larger canvas, or on another image.
#pragma once

#include <optional>
#include <vector>

#include "pixkiln/border.hpp"
#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct PadOptions {
  /// Pixels to add on each side that is not given.
  int all = 0;
  std::optional<int> left{};
  std::optional<int> top{};
  std::optional<int> right{};
  std::optional<int> bottom{};
  /// A result that is smaller than this grows on both sides, with an odd pixel at the right or bottom.
  int width = 0;
  int height = 0;
  Border border = Border::constant;
  /// Of a constant border, on the scale of the samples: one number, or one for each channel. None is 0.
  std::vector<double> value{};
};

Image pad(const Image& image, const PadOptions& options);

struct PasteOptions {
  /// Of the patch's top left pixel in the image. Whatever falls outside is left out.
  int x = 0;
  int y = 0;
};

/// The image with some pixels replaced. Both have one type, and the patch has the image's channels or one.
Image paste(const Image& image, const Image& patch, const PasteOptions& options = {});

struct CompositeOptions {
  /// As in PasteOptions.
  int x = 0;
  int y = 0;
  /// Multiplies the overlay's alpha.
  double opacity = 1;
};

/// Lays `overlay` over the image: Porter and Duff's "over". Both have one type, and the last of two or four
/// channels is alpha. The result has colour if either has, and alpha if the image has.
Image composite(const Image& image, const Image& overlay, const CompositeOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
