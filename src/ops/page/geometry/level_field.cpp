// Least squares, weighed anew in each round so that what lies off a curve counts less and less.
#include "ops/page/geometry/level_field.hpp"

#include <span>

namespace pixkiln::page {
namespace {

struct SplineSpan {
  int first;
  std::array<double, 4> weights;
};

// Of a uniform cubic B-spline with so many coefficients, at a share of its length.
SplineSpan spline_span(double share, int coefficients) {
  // The slope at an end fades over this share of the length, so that a wide margin cannot fold over.
  constexpr double fade = 0.5;
  const int pieces = coefficients - 3;
  const double within = std::clamp(share, 0.0, 1.0);
  const double past = pieces * (share - within) * fade / (fade + std::abs(share - within));
  const int first = std::min(static_cast<int>(within * pieces), pieces - 1);
  const double t = within * pieces - first;
  const double s = 1 - t;
  return {
      first,
      {s * s * s / 6 - past * s * s / 2, (3 * t * t * t - 6 * t * t + 4) / 6 + past * (1.5 * t * t - 2 * t),
       (3 * s * s * s - 6 * s * s + 4) / 6 - past * (1.5 * s * s - 2 * s), t * t * t / 6 + past * t * t / 2}};
}

Box bounds_of(const Curves& curves, double margin) {
  Box bounds;
  for (const Curve& curve : curves) {
    for (const Place at : curve.places) bounds.add(at);
  }
  return bounds.grown(margin);
}

int coefficients_for(double length, double piece, int most_pieces) {
  return 3 + std::clamp(static_cast<int>(length / piece), 1, most_pieces);
}

// A page bends along its lines, and changes slowly from one line to the next. The pieces are in letters'
// heights.
constexpr double piece_across = 4;
constexpr double piece_down = 14;
constexpr int most_pieces_across = 16;
constexpr int most_pieces_down = 5;

}  // namespace

// The normal equations.
class LevelField::Equations {
 public:
  explicit Equations(int unknowns) : matrix_(unknowns, unknowns), right_(unknowns) {}

  /// Asks that the terms add up to `value`.
  void add(std::span<const Term> terms, double value, double weight) {
    for (const Term& row : terms) {
      right_[row.index] += weight * row.weight * value;
      for (const Term& column : terms)
        matrix_[{column.index, row.index}] += weight * row.weight * column.weight;
    }
  }

  /// By Cholesky's method, which spends the equations.
  std::vector<double> solve() && {
    const int size = matrix_.width;
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column <= row; ++column) {
        double rest = matrix_[{column, row}];
        for (int k = 0; k < column; ++k) rest -= matrix_[{k, row}] * matrix_[{k, column}];
        matrix_[{column, row}] =
            column < row ? rest / matrix_[{column, column}] : std::sqrt(std::max(rest, 1e-12));
      }
      for (int k = 0; k < row; ++k) right_[row] -= matrix_[{k, row}] * right_[k];
      right_[row] /= matrix_[{row, row}];
    }
    for (int row = size - 1; row >= 0; --row) {
      for (int k = row + 1; k < size; ++k) right_[row] -= matrix_[{row, k}] * right_[k];
      right_[row] /= matrix_[{row, row}];
    }
    return std::move(right_);
  }

 private:
  CellMap<double> matrix_;
  std::vector<double> right_;
};

LevelField::LevelField(const Curves& curves, double letter_height)
    : bounds_(bounds_of(curves, letter_height / 2)),
      columns_(coefficients_for(bounds_.width(), piece_across * letter_height, most_pieces_across)),
      rows_(coefficients_for(bounds_.height(), piece_down * letter_height, most_pieces_down)),
      coefficients_(static_cast<std::size_t>(columns_) * rows_) {
  Equations smooth(columns_ * rows_);
  add_smoothness(smooth);
  for (const double scale : narrowing_scales) {
    Equations equations = smooth;
    for (const Curve& curve : curves) add_curve(curve, scale * letter_height, equations);
    coefficients_ = std::move(equations).solve();
  }
}

std::array<LevelField::Term, 16> LevelField::terms_at(Place at) const {
  const SplineSpan across = spline_span((at.x - bounds_.left) / bounds_.width(), columns_);
  const SplineSpan down = spline_span((at.y - bounds_.top) / bounds_.height(), rows_);
  std::array<Term, 16> terms{};
  for (int term = 0; term < 16; ++term) {
    terms[term] = {(down.first + term / 4) * columns_ + across.first + term % 4,
                   down.weights[term / 4] * across.weights[term % 4]};
  }
  return terms;
}

void LevelField::add_smoothness(Equations& equations) const {
  // Each is as strong as so many letters. A curl tightens towards the spine, so a change of curvature costs
  // more than curvature. Perspective changes the slope evenly down the page, which costs next to nothing.
  constexpr double curvature = 0.02;
  constexpr double change_of_curvature = 0.4;
  constexpr double uneven_fan = 2;
  constexpr double fan = 0.003;
  constexpr double slope = 1e-5;
  constexpr double anchor = 100;
  const auto penalise = [&](const std::vector<double>& across, const std::vector<double>& down,
                            double weight) {
    const int width = static_cast<int>(across.size());
    const int height = static_cast<int>(down.size());
    for_each_cell({0, 0, columns_ - width + 1, rows_ - height + 1}, [&](Point first) {
      std::vector<Term> terms;
      for_each_cell({0, 0, width, height}, [&](Point at) {
        terms.push_back({(first.y + at.y) * columns_ + first.x + at.x, across[at.x] * down[at.y]});
      });
      equations.add(terms, 0, weight);
    });
  };
  penalise({1, -2, 1}, {1}, curvature);
  penalise({1, -3, 3, -1}, {1}, change_of_curvature);
  penalise({1, -1}, {1, -2, 1}, uneven_fan);
  penalise({1, -1}, {1, -1}, fan);
  penalise({1, -1}, {1}, slope);
  for (int row = 0; row <= 2 * rows_; ++row)
    equations.add(terms_at({bounds_.centre().x, bounds_.top + bounds_.height() * row / (2 * rows_)}), 0,
                  anchor);
}

void LevelField::add_curve(const Curve& curve, double scale, Equations& equations) const {
  const std::vector<double> offsets = offsets_within(curve, [&](Place at) { return level_of(at); });
  std::vector<double> sums(coefficients_.size());
  double total = 0;
  double heights = 0;
  for (std::size_t place = 0; place < offsets.size(); ++place) {
    const Place at = curve.places[place];
    const double weight = trust_in(offsets[place], scale);
    const std::array terms = terms_at(at);
    equations.add(terms, curve.start.y - at.y, weight);
    for (const Term& term : terms) sums[term.index] += weight * term.weight;
    total += weight;
    heights += weight * (curve.start.y - at.y);
  }
  // The curve's own level is free, which takes its mean out of the equations.
  std::vector<Term> mean;
  for (int index = 0; index < std::ssize(sums); ++index) {
    if (sums[index] != 0) mean.push_back({index, sums[index] / total});
  }
  equations.add(mean, heights / total, -total);
}

double LevelField::level_of(Place at) const {
  double level = at.y;
  for (const Term& term : terms_at(at)) level += term.weight * coefficients_[term.index];
  return level;
}

double LevelField::spread_at(Place at) const {
  return level_of({at.x, at.y + 0.5}) - level_of({at.x, at.y - 0.5});
}

double LevelField::height_of(double x, double level) const {
  constexpr int most_steps = 30;
  constexpr double close_enough = 0.01;
  double y = level;
  // This converges wherever the spread is between 0 and 2.
  for (int step = 0; step < most_steps; ++step) {
    const double off = level_of({x, y}) - level;
    y -= off;
    if (std::abs(off) < close_enough) break;
  }
  return y;
}

}  // namespace pixkiln::page
