// From grey or colour to ink. All take u8 with 1 to 4 channels; crop() selects a rectangle.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// An i32 image of 256 columns, with a row of counts for each channel.
Image histogram(const Image& image);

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

/// Otsu's level as Tesseract finds it, or -1 if only one value occurs.
int otsu_level(std::span<const std::int32_t, 256> counts);

/// Otsu's level for each channel, with Tesseract's rule for which side is ink: the smaller one.
/// Waits for the histogram.
std::vector<Threshold> otsu_thresholds(const Image& image);

/// Tesseract's bits. Alpha votes like any colour, so over_white() comes first for a transparent page.
/// As there, bits are returned as they are. u16 is judged by all its 16 bits, where Tesseract sees only the
/// high byte: eight_bit() first gives Tesseract's result.
Image otsu(const Image& image);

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
