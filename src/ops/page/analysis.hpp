// What is where on a page. rendering.hpp makes bits, grey or colour of that.
#pragma once

#include "ops/page/ground.hpp"
#include "ops/page/skew.hpp"
#include "ops/page/survey.hpp"

namespace pixkiln::page {

struct Analysis {
  /// In u8, grey or RGB.
  Image page;
  /// The model sees a fine scan smaller by this factor. All that follows is of that smaller page.
  int reduction;
  Image reduced;
  /// Of ink, for each pixel: see model.hpp.
  Image odds;
  /// The page has only black and white, which the odds repeat.
  bool is_bilevel;
  Survey survey;
  /// Of the whole page, stated or estimated.
  double dpi;
  /// The width of its strokes, in the whole page's pixels.
  double stroke;
  Grounds grounds;
  /// If it was begun with the analysis.
  std::optional<SkewSearch> skew_search{};

  /// Waits for the device.
  [[nodiscard]] Skew skew() const;
  /// In the whole page's pixels.
  [[nodiscard]] int cell_pixels() const;
  /// The pixels that a small letter covers on the reduced page.
  [[nodiscard]] double letter_area() const;
};

/// Any picture as grey or RGB in u8, with its resolution if that is plausible.
Image as_page(const Image& image);

struct AnalysisOptions {
  bool was_bits = false;
  Despeckle despeckle = Despeckle::normal;
  /// The caller will ask for skew(), which then waits for the device once less.
  bool expects_skew = false;
};

/// Of what as_page() gives. Waits for the device.
Analysis analyse(const Image& page, const AnalysisOptions& options = {});

}  // namespace pixkiln::page
