// One page within a picture, and its way from there to the result.
#pragma once

#include <functional>

#include "ops/page/framing.hpp"
#include "ops/page/geometry/flattening.hpp"

namespace pixkiln::page {

struct Leaf {
  /// From the picture to a view in which the text is upright, though it may be tilted and curved.
  Perspective view;
  /// The page, in that view.
  Box frame;
  Marks marks;
  /// How far a place of the picture lies within the page, in its pixels. Empty if all places do.
  std::function<double(Place)> depth_of{};

  [[nodiscard]] bool holds(Place at) const { return !depth_of || depth_of(at) > 0; }
};

/// What is done to a leaf after its view, in this order.
struct Straightening {
  Perspective levelling{};
  std::optional<Flattening> flattening{};
  int quarters = 0;
};

/// The result has the frame's size and place, unless that would cut off ink or a picture.
Framing frame(const Analysis& found, const Leaf& leaf, const Straightening& straightening);

}  // namespace pixkiln::page
