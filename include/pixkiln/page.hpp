// Operations on pictures of pages. clean_page() is all that `scan` does to one.
#pragma once

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct FlattenOptions {
  /// A mark up to this many pixels wide is never taken for shading. 18 suits body text at 300 dpi.
  int size = 18;
  /// Bare paper becomes white from this share of the brightness around it on.
  double white = 0.92;
};

/// Evens out the light and whitens the paper. Inks, tints and pictures keep their colours, and a scanner's
/// bed becomes white. The result is u8 without alpha.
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
  /// A learned model finds ink of any colour and polarity, and drops stains, specks and show-through.
  automatic,
  /// As Tesseract does by default.
  otsu,
  /// As Tesseract does with `thresholding_method=2`.
  sauvola,
};

/// "auto", "otsu" or "sauvola", in any letter case. Throws ArgumentError, listing the names.
Binarization parse_binarization(std::string_view name);

/// How readily small and faint marks are taken for dirt.
enum class Despeckle { off, normal, strong };

struct PageOptions {
  Binarization threshold = Binarization::automatic;
  /// If empty, only `automatic` straightens the page, so that the others give Tesseract's bits.
  std::optional<bool> deskew{};
  bool remove_lines = false;
  /// Ink with soft edges, and pictures in their greys, in u8 instead of bits. Needs `automatic`.
  bool keep_grey = false;
  /// Replaces the image's resolution.
  std::optional<double> dpi{};
  /// True evens out the paper, and leaves inks, tints and pictures their colours. The result is then u8,
  /// unless the page was bits. Needs `automatic`, and excludes `keep_grey`. Empty is false.
  std::optional<bool> colour{};
  /// Any but `normal` needs `automatic`.
  Despeckle despeckle = Despeckle::normal;
  /// `--auto`: turns on each of the five steps below that is left empty. scan() also takes it for `colour`,
  /// where the output holds that.
  std::optional<bool> automatic{};
  /// Finds the sheet on a desk or a scanner's bed, undoes perspective, and gives it its true proportions.
  std::optional<bool> crop{};
  /// Turns the page by quarters, so that Latin text stands upright.
  std::optional<bool> upright{};
  /// Cuts a spread at its gutter, into two pages. clean_page() refuses true.
  std::optional<bool> split{};
  /// Flattens a curved page by its lines of text and its rules.
  std::optional<bool> dewarp{};
  /// Leaves out a page that is empty. clean_page() refuses true.
  std::optional<bool> drop_blank{};

  /// A structured binding takes the members up to `dpi`, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, PageOptions>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(
        std::forward_as_tuple(std::forward<Self>(self).threshold, std::forward<Self>(self).deskew,
                              std::forward<Self>(self).remove_lines, std::forward<Self>(self).keep_grey,
                              std::forward<Self>(self).dpi));
    // NOLINTEND(bugprone-use-after-move)
  }
};

/// What came of one step of a page's geometry.
enum class Finding {
  not_asked,
  /// The page was right as it was.
  not_needed,
  done,
  /// The step could not tell, and left the page alone.
  unsure,
};

/// Which part of a picture a page is, as a reader sees it.
enum class Half { whole, left, right };

/// What clean_page() found out.
struct PageFacts {
  /// Of the result.
  std::optional<Resolution> resolution{};
  /// The resolution was missing or implausible, and is estimated from the width of the strokes.
  bool resolution_assumed = false;
  /// Empty if the page was not to be straightened.
  std::optional<Skew> skew{};
  /// The result is bits, and those ruin a picture on the page.
  bool picture_lost = false;
  /// How many marks of a letter's size were dropped, though they might have been ink.
  int marks_dropped = 0;
  Finding crop = Finding::not_asked;
  Finding upright = Finding::not_asked;
  Finding split = Finding::not_asked;
  Finding dewarp = Finding::not_asked;
  /// Unsure where a page that is kept has only marks that may be dirt.
  Finding drop_blank = Finding::not_asked;
  /// By how much `upright` turned the page clockwise: 0, 90, 180 or 270 degrees.
  int turned = 0;
  Half half = Half::whole;
  /// How far `dewarp` found the lines to stray from straight and parallel ones, in pixels.
  double bend = 0;
  /// Only `drop_blank` looks for this.
  bool blank = false;

  /// A step was unsure, or something may be lost, so a person should look at the page.
  [[nodiscard]] bool is_doubtful() const;

  /// A structured binding takes the members up to `skew`, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, PageFacts>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(std::forward_as_tuple(std::forward<Self>(self).resolution,
                                                 std::forward<Self>(self).resolution_assumed,
                                                 std::forward<Self>(self).skew));
    // NOLINTEND(bugprone-use-after-move)
  }
};

struct CleanPage {
  Image image;
  PageFacts facts;
};

/// Any picture of a page, as dark ink on white paper. Waits for the device several times.
/// It always gives one page, so `automatic` neither splits nor drops here.
CleanPage clean_page(const Image& image, const PageOptions& options = {});

/// The same with the options that change the count: two pages for a spread, the left one first, and none for
/// one that is dropped.
std::vector<CleanPage> clean_pages(const Image& image, const PageOptions& options = {});

}  // namespace pixkiln
#pragma GCC visibility pop

template <>
struct std::tuple_size<pixkiln::PageOptions> : std::integral_constant<std::size_t, 5> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::PageOptions> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::PageOptions&>()))>;
};

template <>
struct std::tuple_size<pixkiln::PageFacts> : std::integral_constant<std::size_t, 3> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::PageFacts> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::PageFacts&>()))>;
};
