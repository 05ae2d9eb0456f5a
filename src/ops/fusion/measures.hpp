// What can be measured of a shot beyond its mean grey and saturation. Each result is one plane of f32, on a
// scale on which white is 1.
#pragma once

#include "ops/fusion/criteria.hpp"
#include "ops/fusion/shot.hpp"

namespace pixkiln::fusion {

/// From 0 to 1, for each window of a plane of f32. NaN marks a gap.
Image local_entropy(const Image& values, int window);

class Measures {
 public:
  /// Both must outlive this. `has_own_gaps` is false if the shot is known to fill the canvas.
  Measures(const Canvas& canvas, const graph::Surface& shot, bool has_own_gaps)
      : canvas_(canvas), shot_(shot), has_gaps_(has_own_gaps) {}

  [[nodiscard]] Image grey(const Projector& projector = {}) const;
  /// 1 where the shot has a pixel and else 0, or nothing if it has all.
  [[nodiscard]] std::optional<Image> presence() const;
  /// The grey by which exposure is judged. Past the cutoffs it is far from any optimum.
  [[nodiscard]] Image exposed_grey(const Criteria& criteria) const;
  [[nodiscard]] Image contrast(const Criteria& criteria) const;
  [[nodiscard]] Image entropy(const Criteria& criteria) const;
  /// The energy of the finest detail around each pixel.
  [[nodiscard]] Image sharpness() const;

 private:
  [[nodiscard]] Image plane(int number) const;
  /// A blur of the pixels that are there, for values that are 0 in the gaps.
  [[nodiscard]] Image mean_of(const Image& values, const std::function<Image(const Image&)>& blur) const;
  [[nodiscard]] Image smoothed(const Image& values, double sigma) const;
  [[nodiscard]] Image without_gaps(const Image& values) const;
  [[nodiscard]] Image deviation(const Image& greys, int window) const;
  [[nodiscard]] Image curvature(const Image& greys, double scale) const;

  const Canvas& canvas_;
  const graph::Surface& shot_;
  bool has_gaps_;
};

}  // namespace pixkiln::fusion
