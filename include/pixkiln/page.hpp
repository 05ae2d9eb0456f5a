// Operations on pictures of pages. clean_page() is all that `scan` does to one.
#pragma once

#include <optional>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct FlattenOptions {
  /// Dark marks up to this many pixels wide are ink, and anything wider is shading. What is nearly black may
  /// be half as wide as the page, so that headlines stay solid. 18 suits body text at 300 dpi.
  int size = 18;
  /// The share of the paper's brightness from which on a pixel is white.
  double white = 0.92;
};

/// Evens out the light and whitens the paper, in each channel. The result is u8 without alpha. Dark margins
/// become white too.
Image flatten(const Image& image, const FlattenOptions& options = {});

struct Skew {
  /// Positive where lines rise to the right, so that rotate() by as much straightens them. 0 for a blank
  /// page, and empty where the page has ink but no lines within 15 degrees of level.
  std::optional<double> degrees = 0;
  /// How many times sharper the lines are at that angle than at most others: 2 or more where there is an
  /// angle, and 0 for a blank page.
  double confidence = 0;
};

/// Of bits, or of any other page, whose ink it finds first. Waits for the device.
Skew find_skew(const Image& image);

/// rotate() by find_skew(), if that is at least 0.1 degrees, or 0.25 for bits.
Image deskew(const Image& image);

struct LineOptions {
  /// 0 stands for the image's resolution, or 300 if it has none.
  int dpi = 0;
};

/// Of bits: Tesseract's masks of what is at least a quarter of an inch long and less than a twentieth thick.
Image horizontal_lines(const Image& image, const LineOptions& options = {});
Image vertical_lines(const Image& image, const LineOptions& options = {});

/// Of bits: takes out level and upright rules, and keeps the strokes that cross them. A rule is half an inch
/// long, or a quarter if it meets such a one.
Image remove_lines(const Image& image, const LineOptions& options = {});

enum class Binarization {
  /// Flattens the light, thresholds each stroke at its own edges, and drops specks and show-through.
  automatic,
  /// As Tesseract does by default.
  otsu,
  /// As Tesseract does with `thresholding_method=2`.
  sauvola,
};

/// "auto", "otsu" or "sauvola", in any letter case. Throws ArgumentError, listing the names.
Binarization parse_binarization(std::string_view name);

struct PageOptions {
  Binarization threshold = Binarization::automatic;
  /// If empty, only `automatic` straightens the page, so that the others give Tesseract's bits.
  std::optional<bool> deskew{};
  bool remove_lines = false;
  /// The flattened, straightened page in u8 instead of bits. Needs `automatic`.
  bool keep_grey = false;
  /// Replaces the image's resolution.
  std::optional<double> dpi{};
};

/// What clean_page() found out.
struct PageFacts {
  /// Of the result.
  std::optional<Resolution> resolution{};
  /// The resolution was missing or implausible, and is estimated from the width of the strokes.
  bool resolution_assumed = false;
  /// Empty if the page was not to be straightened.
  std::optional<Skew> skew{};
};

struct CleanPage {
  Image image;
  PageFacts facts;
};

/// Any picture of a page, as dark ink on white paper. Waits for the device several times.
CleanPage clean_page(const Image& image, const PageOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop
