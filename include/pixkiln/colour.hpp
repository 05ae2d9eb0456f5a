// Colour spaces, and changes of tone that depend on the image's own values.
#pragma once

#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// The scales are OpenCV's. Float colours run from 0 to 1 unless a space says otherwise.
enum class ColourSpace {
  /// sRGB.
  rgb,
  /// One channel, with the weights of Rec. 601: 0.299, 0.587 and 0.114.
  grey,
  /// With those of Rec. 709: 0.2126, 0.7152 and 0.0722.
  grey709,
  /// A turn of hue is 360 in floats, 180 in u8 and 65536 in u16.
  hsv,
  /// CIE L*a*b* for D65. In floats L runs to 100. u8 holds L * 2.55, a + 128 and b + 128, and u16 257 times
  /// that.
  lab,
  /// JPEG's: Rec. 601 in full range, with no colour at the middle of the scale. OpenCV has Cr before Cb.
  ycbcr,
  /// sRGB without its curve, so proportional to light. u8 is too coarse for its shadows.
  linear,
};

struct ColourOptions {
  ColourSpace to = ColourSpace::rgb;
  ColourSpace source = ColourSpace::rgb;
};

/// Of u8, u16 or floats, keeping the type. The arithmetic is f32. Alpha stays, except that grey drops it. An
/// image of one or two channels is grey.
Image colour(const Image& image, const ColourOptions& options);

/// Spreads the values so that all are about equally frequent, as OpenCV's equalizeHist. This, clahe() and
/// stretch() treat each channel by itself, and keep declared alpha. Floats run from 0 to 1, and are equalised
/// as u16.
Image equalise(const Image& image);

struct ClaheOptions {
  /// No value counts more than this many times the mean count, which limits the contrast. 0 is no limit.
  double clip = 2;
  /// Along each axis.
  int tiles = 8;
};

/// Equalises each tile by itself, and blends the tiles' curves.
Image clahe(const Image& image, const ClaheOptions& options = {});

/// For each channel, the value at each of `percents`, as NumPy's nanpercentile. i32 and f64 are first rounded
/// to f32. Waits for the device.
std::vector<std::vector<double>> percentiles(const Image& image, const std::vector<double>& percents);

struct StretchOptions {
  /// The percentiles that become black and white.
  double low = 1;
  double high = 99;
};

/// A channel whose two percentiles are equal stays as it is.
Image stretch(const Image& image, const StretchOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
