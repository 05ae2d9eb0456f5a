#include "ops/page/tints.hpp"

#include <cstdlib>

namespace pixkiln::page {
namespace {

std::vector<Region> regions_of_kind(const CellMap<Ground>& kinds, Ground kind) {
  return regions_of(kinds.area(), [&](Point at) { return kinds[at] == kind; });
}

// From each cell that is well inside the tint, through all that has its colour.
void spread_tint(const Region& tint, const Colour& paper, CellMap<Ground>& kinds,
                 const CellMap<Colour>& colours) {
  // Printed tints differ from paper by more than this, and grain is gone from a cell's mean.
  constexpr int tolerance = 5;
  std::vector<std::pair<Point, Colour>> front;
  for (const Point at : tint.cells) {
    bool is_inner = colours[at] != black && !is_alike(colours[at], paper, 2 * tolerance);
    for_each_cell(kinds.around(at), [&](Point near) { is_inner = is_inner && kinds[near] == Ground::tint; });
    if (!is_inner) continue;
    // Its neighbours are tint already.
    for_each_cell(kinds.around(at), [&](Point near) {
      if (is_alike(colours[near], colours[at], tolerance)) front.emplace_back(near, colours[at]);
    });
  }
  while (!front.empty()) {
    const std::pair<Point, Colour> next = front.back();
    front.pop_back();
    for_each_cell(kinds.around(next.first), [&](Point at) {
      const bool is_free = kinds[at] == Ground::paper && enclose(tint.box, {at.x, at.y, 1, 1}) == tint.box;
      if (!is_free || !is_alike(colours[at], next.second, tolerance)) return;
      kinds[at] = Ground::tint;
      front.emplace_back(at, next.second);
    });
  }
}

// A bed is grey or black, and a desk lies all around the sheet.
bool is_printed(const Region& outside, const CellMap<Ground>& kinds, const CellMap<Colour>& colours) {
  constexpr int greyest = 50;
  constexpr int tolerance = 20;
  // Of the region's narrow side. Less contact than that is a stray patch of tint.
  constexpr double least_contact = 0.5;
  if (outside.box == kinds.area()) return false;
  const Colour own = median_colour(outside, colours);
  if (std::ranges::max(own) - std::ranges::min(own) > greyest) return true;
  const double contact = outside.total([&](Point at) {
    return any_cell(kinds.around(at), [&](Point near) {
      return kinds[near] == Ground::tint && is_alike(colours[near], own, tolerance);
    });
  });
  return contact >= least_contact * std::min(outside.box.width, outside.box.height);
}

bool is_white(const Colour& colour) {
  constexpr int least_white = 250;
  return std::ranges::min(colour) >= least_white;
}

// A wedge may be thinner than a cell, and then only brightens it.
bool has_wedges(const CellMap<Colour>& colours) {
  constexpr int least_step = 8;
  constexpr int inward = 2;
  if (std::min(colours.width, colours.height) <= 2 * inward) return false;
  int wedges = 0;
  for (const int x : {0, colours.width - 1}) {
    for (const int y : {0, colours.height - 1}) {
      const Colour& corner = colours[{x, y}];
      const Colour& inner = colours[{x == 0 ? inward : x - inward, y == 0 ? inward : y - inward}];
      if (is_white(corner) || (inner != black && grey_of(corner) >= grey_of(inner) + least_step)) ++wedges;
    }
  }
  return wedges >= 2;
}

// A page that another program has straightened has white wedges in its corners. Beside those, the model takes
// shaded or yellowed paper for a tint. That paper is one smooth surface, which unlike a printed box reaches
// the page's edges.
void see_past_white_corners(CellMap<Ground>& kinds, const CellMap<Colour>& colours) {
  // From one cell to the next, light changes less than this, and the edge of a pale tint more.
  constexpr int smooth_step = 4;
  constexpr double least_share = 0.5;
  // Anything darker is a poster or a blueprint.
  constexpr int least_paper_grey = 128;
  const int right = kinds.width - 1;
  const int bottom = kinds.height - 1;
  if (!has_wedges(colours)) return;
  const auto may_be_paper = [&](Point at) {
    return kinds[at] != Ground::picture && colours[at] != black && !is_white(colours[at]);
  };
  const double least_cells = least_share * kinds.width * kinds.height;
  double candidates = 0;
  for_each_cell(kinds.area(), [&](Point at) { candidates += may_be_paper(at) ? 1 : 0; });
  if (candidates < least_cells) return;
  const auto is_smooth = [&](Point one, Point other) {
    return is_alike(colours[one], colours[other], smooth_step);
  };
  for (const Region& sheet : regions_of(kinds.area(), may_be_paper, is_smooth)) {
    const Rect& box = sheet.box;
    const std::array reaches{box.x <= 1, box.y <= 1, box.x + box.width >= right,
                             box.y + box.height >= bottom};
    if (sheet.size() < least_cells || std::ranges::count(reaches, true) < 3 ||
        grey_of(median_colour(sheet, colours)) < least_paper_grey)
      continue;
    for (const Point at : sheet.cells) kinds[at] = Ground::paper;
    // Where the light burns the paper out, it is as white as the wedges, and needs no evening out either.
    for_each_cell(kinds.area(), [&](Point at) {
      const bool is_outermost = at.x == 0 || at.y == 0 || at.x == right || at.y == bottom;
      if (kinds[at] == Ground::paper && (is_outermost || is_white(colours[at]))) kinds[at] = Ground::outside;
    });
  }
}

}  // namespace

bool is_alike(const Colour& a, const Colour& b, int tolerance) {
  return std::ranges::equal(a, b, [&](int one, int other) { return std::abs(one - other) <= tolerance; });
}

Colour median_colour(const Region& region, const CellMap<Colour>& colours) {
  std::vector<Colour> known;
  for (const Point at : region.cells) {
    if (colours[at] != Colour{}) known.push_back(colours[at]);
  }
  if (known.empty()) return {};
  const auto middle = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, middle, {},
                           [](const Colour& colour) { return std::pair(grey_of(colour), colour); });
  return *middle;
}

bool has_many_colours(const Region& tint, const CellMap<Colour>& colours) {
  // A table's header and its stripes are two or three.
  constexpr int least_colours = 4;
  constexpr double least_share = 0.03;
  constexpr int steps = 5;
  std::array<int, std::size_t{steps} * steps * steps> counts{};
  for (const Point at : tint.cells) {
    int number = 0;
    for (const int value : colours[at]) number = number * steps + value * steps / 256;
    counts.at(number) += colours[at] == Colour{} ? 0 : 1;
  }
  return std::ranges::count_if(counts, [&](int count) { return count >= least_share * tint.size(); }) >=
         least_colours;
}

void complete_tints(CellMap<Ground>& kinds, const CellMap<Colour>& colours) {
  see_past_white_corners(kinds, colours);
  for (const Region& outside : regions_of_kind(kinds, Ground::outside)) {
    if (!is_printed(outside, kinds, colours)) continue;
    for (const Point at : outside.cells) kinds[at] = Ground::tint;
  }
  const std::vector<Region> tints = regions_of_kind(kinds, Ground::tint);
  if (tints.empty()) return;
  Region bare;
  for_each_cell(kinds.area(), [&](Point at) {
    if (kinds[at] == Ground::paper) bare.cells.push_back(at);
  });
  const Colour paper = median_colour(bare, colours);
  // On a blueprint, what passes for paper is only the ground far from all writing.
  const auto is_the_sheet = [&](const Region& tint) {
    constexpr int tolerance = 20;
    return tint.size() > bare.size() && is_alike(median_colour(tint, colours), paper, tolerance);
  };
  if (std::ranges::any_of(tints, is_the_sheet))
    std::ranges::replace(kinds.cells, Ground::paper, Ground::tint);
  for (const Region& tint : tints) spread_tint(tint, paper, kinds, colours);
}

}  // namespace pixkiln::page
