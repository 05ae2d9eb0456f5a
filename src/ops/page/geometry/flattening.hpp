// The map from a curved page to a flat one.
#pragma once

#include "ops/page/geometry/level_field.hpp"
#include "ops/page/geometry/margins.hpp"

namespace pixkiln::page {

/// Makes the lines level, then the margins upright, and then widens what the curve had foreshortened.
class Flattening {
 public:
  /// `camera` is the place that it looks at, and `focal_length` is in pixels.
  Flattening(LevelField field, const Margins& margins, Place camera, double focal_length);

  Place operator()(Place at) const;
  [[nodiscard]] Place source_of(Place flat) const;

 private:
  LevelField field_;
  Perspective squaring_;
  Perspective unsquaring_;
  /// Columns before and after the widening.
  std::vector<double> narrow_;
  std::vector<double> wide_;
};

struct Bend {
  Finding finding = Finding::not_needed;
  /// How far the lines stray from straight and parallel ones.
  double pixels = 0;
  /// If the finding is `done`.
  std::optional<Flattening> flattening{};
};

/// What dewarping has to go by. The lines are about level.
struct BendEvidence {
  Curves baselines;
  Curves rules;
  double letter_height;
  Box frame;
  /// Resampling leaves steps in the outline of bits, so they must bend more to gain by it.
  bool is_bilevel;
};

Bend find_bend(const BendEvidence& evidence);

}  // namespace pixkiln::page
