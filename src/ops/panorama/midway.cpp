#include <cmath>
#include <map>
#include <set>

#include "base/cores.hpp"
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
  depths.window.for_each(
      [&](int x, int y, std::size_t at) { values[at] = layer(x, y).cover < best(x, y) ? 0 : bottomless; });
  SquareSpreader spreader;
  for (std::ptrdiff_t y = 0; y < area.height; ++y)
    spreader.spread(values + y * area.width, area.width, 1, area.width == period.x);
  for (int x = 0; x < area.width; ++x)
    spreader.spread(values + x, area.height, area.width, area.height == period.y);
  depths.window.for_each([&](int x, int y, std::size_t at) {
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
    layer.window.for_each(
        [&](int x, int y, std::size_t at) { best.at(x, y) = std::max(best(x, y), layer.values[at].cover); });
  }
  Seams seams{Owners(canvas, nobody), std::vector<Grid<float>>(layers.size())};
  share_out(layers.size(), [&](std::size_t i) { seams.depths[i] = depths_of(layers[i], best); });

  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i].window.for_each([&](int x, int y, std::size_t) {
      std::uint16_t& owner = seams.owners.at(x, y);
      const float depth = seams.depths[i](x, y);
      const float standing = owner == nobody ? 0 : seams.depths[owner](x, y);
      if (depth > standing) owner = static_cast<std::uint16_t>(i);
      // A layer that holds all the others has no seam with them.
      if (std::max(depth, standing) < std::sqrt(bottomless))
        seams.half_widest_overlap = std::max(seams.half_widest_overlap, std::min(depth, standing));
    });
  }
  return seams;
}

std::vector<std::pair<int, int>> meeting_layers(const Owners& owners) {
  std::set<std::pair<int, int>> pairs;
  for_each_seam_edge(owners, [&](std::pair<int, int> pair, Point, Point) { pairs.insert(pair); });
  return {pairs.begin(), pairs.end()};
}

std::vector<bool> find_narrow_overlaps(std::span<const Survey> layers, const Owners& owners) {
  std::map<std::pair<int, int>, int> excess;
  for_each_seam_edge(owners, [&](std::pair<int, int> pair, Point here, Point there) {
    const auto shared = [&](Point at) {
      return std::min(layers[pair.first](at.x, at.y).cover, layers[pair.second](at.x, at.y).cover);
    };
    excess[pair] += std::max(shared(here), shared(there)) == Cover::part ? 1 : -1;
  });
  // Corners that just touch are not worth a finer grid.
  constexpr int noticeable = 8;
  std::vector<bool> narrow(layers.size());
  for (const auto& [pair, count] : excess) {
    if (count > noticeable) narrow[pair.first] = narrow[pair.second] = true;
  }
  return narrow;
}

}  // namespace pixkiln::panorama
