// A smooth function of the place on a page, which has one value all along each of its curves.
#pragma once

#include "ops/page/geometry/curves.hpp"

namespace pixkiln::page {

/// A cubic spline surface over the curves' bounds, which runs on straight past them.
class LevelField {
 public:
  /// There must be a curve.
  LevelField(const Curves& curves, double letter_height);

  /// The height that the place has on the flat page. Down the middle of the bounds, that is its own.
  [[nodiscard]] double level_of(Place at) const;
  /// The height in that column which has the level.
  [[nodiscard]] double height_of(double x, double level) const;
  /// By how much flattening spreads the lines at that place.
  [[nodiscard]] double spread_at(Place at) const;
  [[nodiscard]] const Box& bounds() const { return bounds_; }

 private:
  /// A coefficient, and its part in the value at some place.
  struct Term {
    int index;
    double weight;
  };
  class Equations;

  [[nodiscard]] std::array<Term, 16> terms_at(Place at) const;
  void add_smoothness(Equations& equations) const;
  void add_curve(const Curve& curve, double scale, Equations& equations) const;

  Box bounds_;
  int columns_;
  int rows_;
  std::vector<double> coefficients_;
};

}  // namespace pixkiln::page
