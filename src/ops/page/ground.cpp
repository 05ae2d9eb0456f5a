#include "ops/page/ground.hpp"

#include <algorithm>
#include <optional>

#include "ops/page/model.hpp"

namespace pixkiln::page {
namespace {

// One time in four. A region reaches as far as these odds, if it has a core with better ones.
constexpr int fringe_odds = 115;
// Four times in five.
constexpr int core_odds = 145;
constexpr double least_core_cells = 3;

template <typename Odds>
std::vector<Region> likely_regions(const Rect& area, const Odds& odds_at) {
  std::vector<Region> regions = regions_of(area, [&](Point at) { return odds_at(at) >= fringe_odds; });
  std::erase_if(regions, [&](const Region& region) {
    return region.total([&](Point at) { return odds_at(at) >= core_odds; }) < least_core_cells;
  });
  return regions;
}

void paint(CellMap<Ground>& kinds, const Region& region, Ground kind) {
  for (const Point at : region.cells) kinds[at] = kind;
}

// All that lies between two of the region's cells in its row, or in its column: the sky between two trees. A
// region that fills little of its box may be a frame around text, and is left as it is.
void paint_hull(CellMap<Ground>& kinds, const Region& region, Ground kind) {
  constexpr double least_filled = 0.45;
  const Rect& box = region.box;
  if (region.size() < least_filled * box.width * box.height) return paint(kinds, region, kind);
  std::vector<std::optional<Rect>> lines(box.height + box.width);
  for (const Point at : region.cells) {
    const Rect cell{at.x, at.y, 1, 1};
    for (const int line : {at.y - box.y, box.height + at.x - box.x})
      lines[line] = enclose(lines[line].value_or(cell), cell);
  }
  for (const auto& line : lines) for_each_cell(line.value_or(Rect{}), [&](Point at) { kinds[at] = kind; });
}

bool is_punched_hole(const Region& region, const Rect& area, double cells_per_inch) {
  // Holes are up to 8 mm wide, and end within 20 mm of the sheet's edge.
  constexpr double widest_inches = 0.45;
  constexpr double margin_inches = 0.8;
  const Rect& box = region.box;
  const int to_edge =
      std::min({box.x, box.y, area.width - box.x - box.width, area.height - box.y - box.height});
  return std::max(box.width, box.height) <= widest_inches * cells_per_inch &&
         to_edge <= margin_inches * cells_per_inch;
}

// The model cannot tell a wide, even bed from a band or a dark photo. The cells beside the sheet's edge can.
bool lies_outside(const Region& region, const CellMap<GroundOdds>& odds, double cells_per_inch) {
  constexpr double least_share = 0.1;
  return (region.touches_edge_of(odds.area()) || is_punched_hole(region, odds.area(), cells_per_inch)) &&
         region.total([&](Point at) { return odds[at].outside >= fringe_odds; }) >=
             least_share * region.size();
}

// Fingers, and the edges of a book's other leaves, pass for pictures. They lie along the page's edge.
bool is_fringe(const Region& region, const Rect& area) {
  constexpr double least_breadth = 0.1;
  const double breadth = region.size() / std::max(region.box.width, region.box.height);
  return region.touches_edge_of(area) && breadth < least_breadth * std::min(area.width, area.height);
}

bool bears_writing(const Region& region, const CellMap<GroundOdds>& odds) {
  return region.total([&](Point at) { return odds[at].written_tint >= core_odds; }) >= least_core_cells;
}

bool is_picture(const Region& region, const CellMap<GroundOdds>& odds, double cells_per_inch) {
  // Smaller ones are logos and ornaments, which bits show well enough.
  constexpr double least_inches = 0.4;
  // The plain parts of a photo pass for tints.
  constexpr double least_share = 0.3;
  const double pictured = region.total([&](Point at) { return odds[at].picture >= even_odds; });
  const double least_side = least_inches * cells_per_inch;
  return pictured >= least_side * least_side && pictured >= least_share * region.size();
}

}  // namespace

bool Grounds::is_all_picture() const {
  return 10 * std::ranges::count(kinds.cells, Ground::picture) >= 9 * std::ssize(kinds.cells);
}

bool Grounds::may_be_photo() const {
  return has_picture && 4 * std::ranges::count(kinds.cells, Ground::paper) < std::ssize(kinds.cells);
}

Grounds find_grounds(const CellMap<GroundOdds>& odds, double cells_per_inch) {
  Grounds found{{odds.width, odds.height, Ground::paper}, {odds.width, odds.height}};
  for_each_cell(odds.area(),
                [&](Point at) { found.written[at] = odds[at].written_tint >= even_odds ? 1 : 0; });
  // What seems to lie beside the sheet and is in the middle of it is a shape.
  CellMap<std::uint8_t> covered(odds.width, odds.height);
  for_each_cell(odds.area(), [&](Point at) { covered[at] = std::max(odds[at].picture, odds[at].tint); });
  for (const Region& region :
       regions_of(odds.area(), [&](Point at) { return odds[at].outside >= fringe_odds; })) {
    const bool outside =
        region.touches_edge_of(odds.area()) || is_punched_hole(region, odds.area(), cells_per_inch);
    for (const Point at : region.cells) {
      if (!outside) covered[at] = std::max(covered[at], odds[at].outside);
      if (outside && odds[at].outside >= even_odds) found.kinds[at] = Ground::outside;
    }
  }
  for (Region& region : likely_regions(odds.area(), [&](Point at) { return covered[at]; })) {
    if (is_picture(region, odds, cells_per_inch)) {
      paint_hull(found.kinds, region, Ground::picture);
      found.has_picture = found.has_picture || !is_fringe(region, odds.area());
    } else if (!bears_writing(region, odds) && lies_outside(region, odds, cells_per_inch)) {
      paint(found.kinds, region, Ground::outside);
    } else if (found.kinds[region.cells[0]] != Ground::picture) {
      paint(found.kinds, region, Ground::tint);
      found.tints.push_back(std::move(region));
    }
  }
  return found;
}

}  // namespace pixkiln::page
