#include "ops/page/paper.hpp"

namespace pixkiln::page {
namespace {

// A colour times its weight, and then that weight.
using Weighted = std::array<float, 4>;

void add_weighted(Weighted& sum, const Weighted& value, float weight) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += value[i] * weight;
}

// Brings each weight from at most 1 to just 1. What is missing comes from the same map at half the size.
// NOLINTNEXTLINE(misc-no-recursion): once for each halving.
void fill_gaps(CellMap<Weighted>& map) {
  if (map.width == 1 && map.height == 1) {
    map.cells[0] = {map.cells[0][0] / map.cells[0][3], map.cells[0][1] / map.cells[0][3],
                    map.cells[0][2] / map.cells[0][3], 1};
    return;
  }
  CellMap<Weighted> half(divide_up(map.width, 2), divide_up(map.height, 2));
  for_each_cell(map.area(), [&](Point at) { add_weighted(half[{at.x / 2, at.y / 2}], map[at], 1); });
  for (Weighted& cell : half.cells) {
    const float excess = std::max(cell[3], 1.0F);
    for (float& value : cell) value /= excess;
  }
  fill_gaps(half);
  for_each_cell(map.area(), [&](Point at) {
    const float missing = 1 - map[at][3];
    if (missing <= 0) return;
    const Point near{at.x / 2, at.y / 2};
    const Point far{std::clamp(near.x + 2 * (at.x % 2) - 1, 0, half.width - 1),
                    std::clamp(near.y + 2 * (at.y % 2) - 1, 0, half.height - 1)};
    // Bilinear.
    add_weighted(map[at], half[near], missing * 9 / 16);
    add_weighted(map[at], half[{far.x, near.y}], missing * 3 / 16);
    add_weighted(map[at], half[{near.x, far.y}], missing * 3 / 16);
    add_weighted(map[at], half[far], missing / 16);
  });
}

}  // namespace

CellMap<Light> find_paper(const CellMap<Colour>& colours, const CellMap<Ground>& kinds) {
  // A page with less paper is a picture, and what passes for paper in it is a sky or a wall.
  constexpr double least_share = 0.08;
  CellMap<Weighted> known(colours.width, colours.height);
  double bare = 0;
  double covered = 0;
  for_each_cell(colours.area(), [&](Point at) {
    covered += kinds[at] == Ground::tint || kinds[at] == Ground::picture ? 1 : 0;
    // A cell beside another ground may hold some of it.
    if (colours[at] == black ||
        any_cell(kinds.around(at), [&](Point near) { return kinds[near] != Ground::paper; }))
      return;
    ++bare;
    std::ranges::copy(colours[at], known[at].begin());
    known[at][3] = 1;
  });
  CellMap<Light> paper(colours.width, colours.height, {255, 255, 255});
  if (bare <= least_share * (bare + covered)) return paper;
  fill_gaps(known);
  for_each_cell(paper.area(), [&](Point at) { std::copy_n(known[at].begin(), 3, paper[at].begin()); });
  return paper;
}

}  // namespace pixkiln::page
