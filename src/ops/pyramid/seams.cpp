#include "ops/pyramid/seams.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pixkiln::pyramid {
namespace {

constexpr double far_away = 1e12;
constexpr std::uint16_t bottomless = std::numeric_limits<std::uint16_t>::max();

template <typename Visit>
void for_each_shared_point(const Rect& a, const Rect& b, Visit visit) {
  for (int y = std::max(a.y, b.y); y < std::min(a.y + a.height, b.y + b.height); ++y) {
    for (int x = std::max(a.x, b.x); x < std::min(a.x + a.width, b.x + b.width); ++x) visit(x, y);
  }
}

// Replaces each value of a line by the least of value[j] + (i - j)^2, from the lower envelope of those
// parabolas (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions").
void spread_squares(double* line, int count, std::ptrdiff_t step) {
  struct Parabola {
    int centre;
    double height;
    double start;
  };
  std::vector<Parabola> envelope;
  for (int i = 0; i < count; ++i) {
    const double height = line[i * step];
    if (height >= far_away) continue;
    double start = -far_away;
    for (; !envelope.empty(); envelope.pop_back()) {
      const Parabola& last = envelope.back();
      start = ((height - last.height) / (i - last.centre) + i + last.centre) / 2;
      if (start > last.start) break;
    }
    envelope.push_back({i, height, start});
  }
  for (int i = count - 1; i >= 0 && !envelope.empty(); --i) {
    while (envelope.back().start > i) envelope.pop_back();
    const double offset = i - envelope.back().centre;
    line[i * step] = envelope.back().height + offset * offset;
  }
}

Grid<std::uint16_t> depth_of(const Grid<std::uint8_t>& own, const std::vector<Grid<std::uint8_t>>& all) {
  const Rect& area = own.area;
  std::vector<double> squares(own.values.size(), far_away);
  for (const Grid<std::uint8_t>& other : all) {
    for_each_shared_point(area, other.area, [&](int x, int y) {
      if (own.values[own.index(x, y)] == 0 && other.values[other.index(x, y)] != 0)
        squares[own.index(x, y)] = 0;
    });
  }
  for (int y = 0; y < area.height; ++y)
    spread_squares(&squares[own.index(area.x, area.y + y)], area.width, 1);
  for (int x = 0; x < area.width; ++x) spread_squares(&squares[x], area.height, area.width);

  Grid<std::uint16_t> depth(area);
  std::transform(squares.begin(), squares.end(), depth.values.begin(), [](double square) {
    return static_cast<std::uint16_t>(
        std::min<double>(std::round(std::sqrt(square) * depth_unit), bottomless));
  });
  return depth;
}

}  // namespace

Seams place_seams(const std::vector<Grid<std::uint8_t>>& coverage) {
  Seams seams{{coverage.size(), Grid<std::uint16_t>(Rect{})}};
  tbb::parallel_for(std::size_t{0}, coverage.size(),
                    [&](std::size_t layer) { seams.depths[layer] = depth_of(coverage[layer], coverage); });

  for (std::size_t a = 0; a < coverage.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for_each_shared_point(coverage[a].area, coverage[b].area, [&](int x, int y) {
        const std::size_t in_a = coverage[a].index(x, y);
        const std::size_t in_b = coverage[b].index(x, y);
        const auto [lesser, greater] =
            std::minmax(seams.depths[a].values[in_a], seams.depths[b].values[in_b]);
        // A layer that holds all of another has no seam with it.
        if (coverage[a].values[in_a] != 0 && coverage[b].values[in_b] != 0 && greater != bottomless) {
          seams.deepest_seam = std::max<int>(seams.deepest_seam, lesser);
        }
      });
    }
  }
  return seams;
}

}  // namespace pixkiln::pyramid
