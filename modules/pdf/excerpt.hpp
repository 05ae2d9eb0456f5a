// One page as a small PDF of its own. Only cutting it out needs the document, so pages decode side by side.
#pragma once

#include "modules/pdf/survey.hpp"

namespace pixkiln::pdf {

struct Excerpt {
  /// What it will give, still without bytes.
  io::PdfPixels pixels{};
  std::string file{};
  /// Its page is the image /Scan, pixel for pixel.
  bool is_one_image = false;
  /// All that is painted has one bit a pixel.
  bool is_bits = false;
  /// The resolution at which its page has the size of `pixels`.
  Resolution render_at{points_per_inch, points_per_inch};
};

/// Checks the size of the page and of its images against the limits.
Excerpt cut_out(QPDF& document, const Object& page, io::Annotations annotations, const io::PdfSource& source);

io::PdfPixels decode(const Excerpt& excerpt);

}  // namespace pixkiln::pdf
