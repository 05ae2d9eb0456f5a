// From grey or colour to ink. All take 1 to 4 channels; crop() selects a rectangle.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// An i32 image with a row of counts for each channel. Types of 8 and 16 bits have a column for each value,
/// from the lowest on. Others have 256, from the image's least finite value to its greatest.
Image histogram(const Image& image);

struct HistogramOptions {
  /// 0 is as many as histogram() has.
  int bins = 0;
  /// The bins divide this range evenly, and the last holds `high` too, as in NumPy. Values outside it and NaN
  /// are not counted. The default is histogram()'s, which for u8 is 0 to 256.
  std::optional<double> low{};
  std::optional<double> high{};
};

Image histogram_with(const Image& image, const HistogramOptions& options);

/// Which side of a threshold is ink.
enum class Ink {
  /// Values up to and including the level.
  dark,
  /// Values above it.
  bright,
  none,
};

struct Threshold {
  int level = 127;
  Ink ink = Ink::dark;
  bool operator==(const Threshold&) const = default;
};

/// To bits. A pixel is ink if any channel is, each judged by its own threshold.
Image threshold(const Image& image, std::span<const Threshold> per_channel);
/// The same threshold for every colour channel; alpha has no say.
Image threshold(const Image& image, const Threshold& options = {});

struct ThresholdOptions {
  double level = 127;
  Ink ink = Ink::dark;
};

/// The same with a level that may have a fraction. All three take any type but bits, and NaN is never ink.
Image threshold_with(const Image& image, const ThresholdOptions& options);

/// Otsu's level as Tesseract finds it, or -1 if only one value occurs.
int otsu_level(std::span<const std::int32_t, 256> counts);

/// Otsu's level for each channel, with Tesseract's rule for which side is ink: the smaller one.
/// Waits for the histogram.
std::vector<Threshold> otsu_thresholds(const Image& image);

/// Tesseract's bits. Alpha votes like any colour, so over_white() comes first for a transparent page.
/// As there, bits are returned as they are. u16 is judged by all its 16 bits, where Tesseract sees only the
/// high byte: eight_bit() first gives Tesseract's result.
/// Floats and i32 are judged in 65,535 steps from their least finite value to their greatest.
Image otsu(const Image& image);

struct OtsuOptions {
  /// By default the smaller side, by Tesseract's rule. If it is given, alpha has no say.
  std::optional<Ink> ink{};
};

Image otsu_with(const Image& image, const OtsuOptions& options);

/// Otsu's level for each channel, on the scale of the samples: the brightest value that counts as dark. It is
/// NaN where only one value occurs. Waits for the histogram.
std::vector<double> otsu_levels(const Image& image);

struct SauvolaOptions {
  /// The window is `2 * radius + 1` pixels square. The time hardly depends on it.
  int radius = 49;
  /// From 0 to 1. More leaves less ink.
  double k = 0.34;
};

/// The bits of Leptonica's `pixSauvolaBinarize`, of grey() and eight_bit(). Where an image is too small for
/// Leptonica, it is mirrored as often as the window needs.
Image sauvola(const Image& image, const SauvolaOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
