// Operations whose every pixel depends on the same pixel of their inputs. They fuse.
#pragma once

#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// A view: nothing is copied. A width or height of 0 reaches to the edge.
Image crop(const Image& image, const Rect& area);

/// The same pixels in a buffer of their own.
Image copy(const Image& image);

enum class Rounding { even, away };

struct ConvertOptions {
  Sample to = Sample::u8;
  double scale = 1;
  double offset = 0;
  Rounding rounding = Rounding::even;
};

/// `value * scale + offset`, rounded and saturated; NaN becomes the integer 0. The arithmetic is f32, or
/// f64 where either type is i32 or f64. Without scale and offset there is none.
Image convert(const Image& image, const ConvertOptions& options);

/// The same picture in u8: the high byte of u16, 0 to 1 of floats, and black ink on white from bits.
Image eight_bit(const Image& image);

/// Leptonica's `(3R + 5G + 2B + 5) / 10`, of u8 or u16. Alpha is dropped, and bits become u8.
Image grey(const Image& image);

enum class GreyWeights { leptonica, rec601, rec709 };

struct GreyOptions {
  GreyWeights weights = GreyWeights::leptonica;
};

/// grey() with a choice of weights. OpenCV and Pillow use Rec. 601. Both functions also take floats.
Image grey_with(const Image& image, const GreyOptions& options);

/// Lays an image with alpha over white, rounding down. Any other is returned as it is.
Image over_white(const Image& image);

/// Adds an opaque alpha channel where there is none, and declares it.
Image with_alpha(const Image& image);

/// Says that the last of two or four channels is opacity, as reading a file with alpha does. resize(),
/// rotate(), the blurs, pyramid_down() and pyramid_up() then weigh colour by it, so that the colour of
/// transparent pixels does not show. Any other image is returned as it is.
Image declare_alpha(const Image& image);
/// The reverse: those operations treat each channel by itself. No pixel changes.
Image plain_channels(const Image& image);

/// RGB or RGBA in u8 as one channel of i32: Leptonica's `R << 24 | G << 16 | B << 8 | A`, with A 0 for RGB.
Image pack_rgb(const Image& image);

struct UnpackOptions {
  int channels = 3;
};

Image unpack_rgb(const Image& image, const UnpackOptions& options = {});

/// Each channel as an image.
std::vector<Image> split(const Image& image);
/// The channels of all the images in order, four at most. Sizes and types must agree. The result has declared
/// alpha only if that is what ends it, and it has two or four channels. The same holds for reorder().
Image merge(const std::vector<Image>& images);
/// Channel `i` of the result is channel `order[i]` of the image.
Image reorder(const Image& image, const std::vector<int>& order);

}  // namespace pixkiln
#pragma GCC visibility pop
