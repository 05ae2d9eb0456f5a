// What would be straight and level on a flat page: the baselines of its text, and its rules.
#pragma once

#include <functional>

#include "ops/page/geometry/text_lines.hpp"

namespace pixkiln::page {

struct Curve {
  /// From left to right. Some lie off the curve, such as the foot of a `p`.
  std::vector<Place> places;
  /// Where its ink begins and ends.
  Place start;
  Place end;
  bool is_rule = false;
};

using Curves = std::vector<Curve>;

Curves baselines_of(const Text& text);

/// The long, thin and roughly level parts of the marks as `view` shows them, at every `step` pixels.
Curves rules_of(const std::vector<Glyph>& glyphs, const Perspective& view, double step, double least_length);

/// Joins curves across gaps, such as those between a table's cells, if `level_of` gives their ends one
/// height.
Curves joined(Curves curves, const std::function<double(Place)>& level_of, double letter_height);

/// How much a place counts that lies `off` its curve, where `scale` is a usual error (Geman and McClure).
inline double trust_in(double off, double scale) {
  const double spread = 1 + off * off / (scale * scale);
  return 1 / (spread * spread);
}

/// A robust fit starts with the first of these scales and ends with the last. They are in letters' heights.
inline constexpr std::array narrowing_scales{2.0, 1.0, 0.6, 0.4, 0.3, 0.22, 0.17, 0.17};

/// Of the parallel straight lines that fit them best, or 0 if there are none.
double common_slope(const Curves& curves, double letter_height);

/// How far each place lies from the median of its curve, by `level_of`.
std::vector<double> offsets_within(const Curve& curve, const std::function<double(Place)>& level_of);

/// The mean trust in the curves' places: near 1 if all lie level, less the share of descenders.
double agreement(const Curves& curves, const std::function<double(Place)>& level_of, double letter_height);

}  // namespace pixkiln::page
