// What a page paints, found from its operators without rendering it.
#pragma once

#include <set>

#include "modules/pdf/objects.hpp"

namespace pixkiln::pdf {

struct PlacedImage {
  /// Null for one that is written among the operators.
  Object stream;
  /// From the unit square to the page.
  Matrix place;
  /// In pixels. Those of its mask, if that is finer.
  double width = 0;
  double height = 0;
  bool is_bits = false;
  /// It has no mask or tint, and is not clipped, faded or in a layer that can be hidden.
  bool is_plain = false;
};

struct Survey {
  Frame frame;
  io::PdfPageFacts facts{};
  std::vector<PlacedImage> images{};
  /// Text or paths can be seen too.
  bool has_marks = false;
  /// Form fields or notes can be seen.
  bool has_visible_annotations = false;
  /// The names of the images and forms that the page uses. Its resources may list all of the file's.
  std::set<std::string> used_objects{};
};

/// Forms nest no deeper than this in a sound file.
inline constexpr int deepest_form = 32;

Survey survey_page(const Object& page);

}  // namespace pixkiln::pdf
