// Ink on a flattened page: dark marks on paper of one brightness.
#pragma once

#include <optional>

#include "pixkiln/image.hpp"

namespace pixkiln::page {

/// The paper's brightness is on the scale of pixels. The rest are darknesses, counted from there down.
struct Levels {
  int paper = 255;
  /// The deviation of the paper, 1 at least.
  int grain = 1;
  /// Where the paper's tail in the histogram ends.
  int noise = 0;
  /// The best single threshold.
  int level = 127;
  /// The mean of what is darker than that.
  double ink = 255;
};

/// Waits for the device.
Levels find_levels(const Image& flat);

struct Survey {
  /// What is darker than the page's level.
  Image bits;
  /// The mean width of the strokes in pixels, if there are enough to tell.
  std::optional<double> stroke;
  /// The mean gradient along their outline.
  double steepness = 1;
};

/// Waits for the device.
Survey survey(const Image& flat, const Levels& levels);

/// The survey's stroke, measured again without the smallest specks if they may be why it is thin.
std::optional<double> stroke_without_specks(const Survey& found);

/// Of a page that was bits. What is smaller than a dot of such strokes goes.
Image without_specks(const Image& bits, double stroke);

/// Thresholds each stroke at its own edges, and leaves out specks, stains and show-through.
Image find_ink(const Image& flat, const Levels& levels, double steepness, double stroke);

}  // namespace pixkiln::page
