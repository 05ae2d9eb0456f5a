#include <cmath>
#include <map>
#include <set>

#include "ops/panorama/seams.hpp"

namespace pixkiln::panorama {
namespace {

constexpr float bottomless = 1e15F;

// Replaces each value of a line by the least of value[j] + (i - j)^2, from the lower envelope of those
// parabolas (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions").
class SquareSpreader {
 public:
  void spread(float* line, int count, std::ptrdiff_t step, bool is_ring) {
    const int beyond = is_ring ? count : 0;
    envelope_.clear();
    for (int i = -beyond; i < count + beyond; ++i) {
      const double height = line[(is_ring ? (i + count) % count : i) * step];
      if (height < bottomless) add(i, height);
    }
    for (int i = count - 1; i >= 0 && !envelope_.empty(); --i) {
      while (envelope_.back().start > i) envelope_.pop_back();
      const double offset = i - envelope_.back().centre;
      line[i * step] = static_cast<float>(envelope_.back().height + offset * offset);
    }
  }

 private:
  void add(int centre, double height) {
    double start = -bottomless;
    for (; !envelope_.empty(); envelope_.pop_back()) {
      const Parabola& last = envelope_.back();
      start = ((height - last.height) / (centre - last.centre) + centre + last.centre) / 2;
      if (start > last.start) break;
    }
    envelope_.push_back({centre, height, start});
  }

  struct Parabola {
    int centre;
    double height;
    double start;
  };
  std::vector<Parabola> envelope_;
};

Grid<float> depths_of(const Survey& layer, const Grid<Cover>& best) {
  Grid<float> depths(layer.window.grown(1));
  const auto& [area, period] = depths.window;
  float* values = depths.values.data();
  depths.window.share_each(
      [&](int x, int y, std::size_t at) { values[at] = layer(x, y).cover < best(x, y) ? 0 : bottomless; });
  const auto spread = [&](int lines, std::ptrdiff_t line_step, int length, std::ptrdiff_t step,
                          bool is_ring) {
    share_lines(lines, length, [&](int first, int end) {
      SquareSpreader spreader;
      for (int line = first; line < end; ++line)
        spreader.spread(values + line * line_step, length, step, is_ring);
    });
  };
  spread(area.height, area.width, area.width, 1, area.width == period.x);
  spread(area.width, 1, area.height, area.width, area.height == period.y);
  depths.window.share_each([&](int x, int y, std::size_t at) {
    values[at] = best(x, y) == Cover::none ? 0 : std::sqrt(values[at]);
  });
  return depths;
}

// Calls visit(the two layers, a cell, its neighbour).
template <typename Visit>
void for_each_seam_edge(const Owners& owners, Visit visit) {
  owners.window.for_each([&](int x, int y, std::size_t at) {
    const int own = owners.values[at];
    if (own == nobody) return;
    for (const Point next : {Point{x + 1, y}, Point{x, y + 1}}) {
      const int other = owners(next.x, next.y);
      if (other != own && other != nobody) visit(std::minmax(own, other), Point{x, y}, next);
    }
  });
}

}  // namespace

Seams midway_seams(std::span<const Survey> layers, const Window& canvas) {
  Grid<Cover> best(canvas);
  for (const Survey& layer : layers) {
    layer.window.share_each(
        [&](int x, int y, std::size_t at) { best.at(x, y) = std::max(best(x, y), layer.values[at].cover); });
  }
  Seams seams{Owners(canvas, nobody), std::vector<Grid<float>>(layers.size())};
  share_out(layers.size(), [&](std::size_t i) { seams.depths[i] = depths_of(layers[i], best); });

  std::vector<float> widest_in_row(canvas.area.height);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i].window.share_each([&](int x, int y, std::size_t) {
      std::uint16_t& owner = seams.owners.at(x, y);
      const float depth = seams.depths[i](x, y);
      const float standing = owner == nobody ? 0 : seams.depths[owner](x, y);
      if (depth > standing) owner = static_cast<std::uint16_t>(i);
      // A layer that holds all the others has no seam with them.
      const auto [less, more] = std::minmax(depth, standing);
      if (more < std::sqrt(bottomless) && less > widest_in_row[y]) widest_in_row[y] = less;
    });
  }
  seams.half_widest_overlap = std::ranges::max(widest_in_row);
  return seams;
}

std::vector<std::pair<int, int>> meeting_layers(const Owners& owners) {
  std::set<std::pair<int, int>> pairs;
  for_each_seam_edge(owners, [&](std::pair<int, int> pair, Point, Point) { pairs.insert(pair); });
  return {pairs.begin(), pairs.end()};
}

std::vector<Point> find_narrow_overlaps(std::span<const Survey> layers, const Owners& owners) {
  struct Seam {
    int excess = 0;
    std::vector<Point> cells;
  };
  std::map<std::pair<int, int>, Seam> seams;
  for_each_seam_edge(owners, [&](std::pair<int, int> pair, Point here, Point there) {
    const auto shared = [&](Point at) {
      return std::min(layers[pair.first](at.x, at.y).cover, layers[pair.second](at.x, at.y).cover);
    };
    const bool is_narrow = std::max(shared(here), shared(there)) == Cover::part;
    Seam& seam = seams[pair];
    seam.excess += is_narrow ? 1 : -1;
    // `there` may lie across the rim of a canvas that wraps.
    const Rect& canvas = owners.window.area;
    if (is_narrow)
      seam.cells.insert(seam.cells.end(), {here, {there.x % canvas.width, there.y % canvas.height}});
  });
  // Corners that just touch are not worth a second look.
  constexpr int noticeable = 8;
  std::vector<Point> cells;
  for (const auto& [pair, seam] : seams) {
    if (seam.excess > noticeable) cells.insert(cells.end(), seam.cells.begin(), seam.cells.end());
  }
  return cells;
}

}  // namespace pixkiln::panorama
