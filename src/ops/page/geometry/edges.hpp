// The sharp edges in a thumbnail that may be those of a sheet, and the straight lines among them.
#pragma once

#include "ops/page/geometry/thumbnail.hpp"

namespace pixkiln::page {

/// A straight line with an inner and an outer side.
struct Side {
  /// Of length 1.
  Place outward;
  double offset = 0;

  /// Negative on the inner side.
  [[nodiscard]] double distance(Place at) const { return outward.dot(at) - offset; }
  /// Clockwise around what is inside.
  [[nodiscard]] Place along() const { return {-outward.y, outward.x}; }
  [[nodiscard]] Place at(double position, double out = 0) const {
    return outward * (offset + out) + along() * position;
  }
  [[nodiscard]] Place meets(const Side& other) const;
};

class Edges {
 public:
  /// Only edges that have something like `paper` on the side of `inside` count.
  Edges(const CellMap<Colour>& ground, Place inside, const Colour& paper);

  /// The lines that most edges lie on, the best first.
  [[nodiscard]] std::vector<Side> likely_sides() const;
  /// From 0 to 1: how clear an edge runs along the side there.
  [[nodiscard]] double support(const Side& side, double position) const;
  /// How far outside the side its edge lies, at each step from one position to another. A page's edge curves.
  [[nodiscard]] std::vector<double> trace(const Side& side, double from, double to) const;

 private:
  struct Edge {
    Place at;
    Place outward;
    double weight = 0;
  };

  [[nodiscard]] const Edge* edge_at(Place at, Place outward, double least_cosine) const;
  [[nodiscard]] Side fitted(Side side) const;

  std::vector<Edge> edges_;
  /// Into `edges_`, or -1.
  CellMap<int> index_;
  Place inside_;
};

}  // namespace pixkiln::page
