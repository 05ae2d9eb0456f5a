#include "ops/page/geometry/margins.hpp"

#include <optional>

namespace pixkiln::page {
namespace {

struct Margin {
  Place through;
  double lean = 0;

  [[nodiscard]] double x_at(double y) const { return through.x + lean * (y - through.y); }
};

// `outward` is -1 for the starts of lines, and 1 for their ends.
std::optional<Margin> straight_margin(const std::vector<Place>& ends, double outward, double letter_height,
                                      double least_span) {
  // In letters' heights. Ends in the zone that are not on the margin speak against it, as ragged ones do.
  constexpr double tolerance = 0.3;
  constexpr double zone = 6;
  constexpr double least_share = 0.55;
  constexpr std::size_t least_lines = 6;
  constexpr double steepest = 0.35;
  constexpr std::size_t most_tried = 40;
  const std::size_t stride = ends.size() / most_tried + 1;
  const auto off = [&](const Margin& margin, Place at) {
    return outward * (at.x - margin.x_at(at.y)) / letter_height;
  };
  std::optional<Margin> best;
  double best_score = 0;
  for (std::size_t first = 0; first < ends.size(); first += stride) {
    for (std::size_t second = 0; second < ends.size(); second += stride) {
      const Place apart = ends[second] - ends[first];
      if (apart.y < least_span || std::abs(apart.x) > steepest * apart.y) continue;
      const Margin margin{ends[first], apart.x / apart.y};
      double score = 0;
      for (const Place at : ends) score += trust_in(off(margin, at), 2 * tolerance);
      if (score > best_score) std::tie(best, best_score) = std::pair(margin, score);
    }
  }
  if (!best) return std::nullopt;
  std::vector<Place> transposed;
  Place sum;
  double in_zone = 0;
  for (const Place at : ends) {
    in_zone += std::abs(off(*best, at)) <= zone ? 1 : 0;
    if (std::abs(off(*best, at)) > tolerance) continue;
    transposed.push_back({at.y, at.x});
    sum = sum + at;
  }
  const auto count = static_cast<double>(transposed.size());
  if (transposed.size() < least_lines || count < least_share * in_zone) return std::nullopt;
  // A stray end far from the others must not set the lean.
  std::vector<double> heights(transposed.size());
  std::ranges::transform(transposed, heights.begin(), &Place::x);
  if (quantile(heights, 0.75) - quantile(heights, 0.25) < least_span / 2) return std::nullopt;
  return Margin{sum * (1 / count), slope_through(transposed)};
}

}  // namespace

Margins find_margins(const Curves& curves, double letter_height) {
  // In letters' heights. The ends of shorter pieces line up by chance.
  constexpr double shortest_line = 8;
  // Of the block's height and width.
  constexpr double least_extent = 0.4;
  constexpr double most_taper = 0.4;
  std::vector<Place> starts;
  std::vector<Place> ends;
  Box block;
  for (const Curve& curve : curves) {
    if (curve.end.x - curve.start.x < shortest_line * letter_height) continue;
    block.add(starts.emplace_back(curve.start));
    block.add(ends.emplace_back(curve.end));
  }
  if (starts.empty()) return {};
  const double least_span = std::max(least_extent * block.height(), shortest_line * letter_height);
  const std::optional<Margin> left = straight_margin(starts, -1, letter_height, least_span);
  const std::optional<Margin> right = straight_margin(ends, 1, letter_height, least_span);
  const double middle = block.centre().y;
  if (left && right) {
    const Box square{left->x_at(middle), block.top, right->x_at(middle), block.bottom};
    const double taper = std::abs(left->lean - right->lean) * block.height();
    if (square.width() >= least_extent * block.width() && taper <= most_taper * square.width()) {
      const auto on = [](const Margin& margin, double y) { return Place{margin.x_at(y), y}; };
      const std::array corners{on(*left, block.top), on(*right, block.top), on(*right, block.bottom),
                               on(*left, block.bottom)};
      return {Perspective::onto(square, corners).inverse(), taper};
    }
  }
  if (!left && !right) return {};
  const double lean = (left ? left : right)->lean;
  return {{{1, -lean, lean * middle, 0, 1, 0, 0, 0, 1}}};
}

}  // namespace pixkiln::page
