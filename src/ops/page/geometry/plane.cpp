#include "ops/page/geometry/plane.hpp"

namespace pixkiln::page {

Perspective Perspective::shift(Place by) {
  return {{1, 0, by.x, 0, 1, by.y, 0, 0, 1}};
}

Perspective Perspective::rotation(double radians, Place centre) {
  const double cos = std::cos(radians);
  const double sin = std::sin(radians);
  return shift(centre * -1).then({{cos, -sin, 0, sin, cos, 0, 0, 0, 1}}).then(shift(centre));
}

Perspective Perspective::quarter_turns(int quarters) {
  Perspective turned;
  for (int turn = 0; turn < (quarters & 3); ++turn) turned = turned.then({{0, -1, 0, 1, 0, 0, 0, 0, 1}});
  return turned;
}

// Heckbert, "Fundamentals of texture mapping and image warping", 1989, section 2.2.3.
Perspective Perspective::onto(const Box& box, const std::array<Place, 4>& corners) {
  const auto [a, b, c, d] = corners;
  const auto cross = [](Place p, Place q) { return p.x * q.y - p.y * q.x; };
  const Place excess = a - b + c - d;
  const double g = cross(excess, d - c) / cross(b - c, d - c);
  const double h = cross(b - c, excess) / cross(b - c, d - c);
  const Place across = b * (1 + g) - a;
  const Place down = d * (1 + h) - a;
  return shift({-box.left, -box.top})
      .then({{1 / box.width(), 0, 0, 0, 1 / box.height(), 0, 0, 0, 1}})
      .then({{across.x, down.x, a.x, across.y, down.y, a.y, g, h, 1}});
}

Box Perspective::operator()(const Box& box) const {
  Box bounds;
  for (const Place corner : box.corners()) bounds.add((*this)(corner));
  return bounds;
}

Perspective Perspective::then(const Perspective& next) const {
  Perspective both{{}};
  for (int cell = 0; cell < 9; ++cell) {
    for (int k = 0; k < 3; ++k) both.matrix[cell] += next.matrix[cell / 3 * 3 + k] * matrix[3 * k + cell % 3];
  }
  return both;
}

Perspective Perspective::inverse() const {
  const auto at = [&](int row, int column) { return matrix[row % 3 * 3 + column % 3]; };
  // The adjugate will do, since a common factor cancels.
  Perspective back;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      back.matrix[3 * column + row] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                                      at(row + 1, column + 2) * at(row + 2, column + 1);
    }
  }
  return back;
}

double quantile(std::vector<double> values, double share) {
  const auto wanted = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, wanted);
  return *wanted;
}

double slope_through(const std::vector<Place>& places) {
  Place mean;
  for (const Place at : places) mean = mean + at * (1.0 / static_cast<double>(places.size()));
  Place moments;
  for (const Place at : places) moments = moments + (at - mean) * (at.x - mean.x);
  return moments.x > 0 ? moments.y / moments.x : 0;
}

PlaceIndex::PlaceIndex(const std::vector<Place>& places) {
  entries_.reserve(places.size());
  for (const Place at : places)
    entries_.push_back({{band_of(at.y), at.x}, at.y, static_cast<int>(entries_.size())});
  std::ranges::stable_sort(entries_, {}, &Entry::key);
}

}  // namespace pixkiln::page
