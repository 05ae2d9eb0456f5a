#include "ops/page/geometry/blank.hpp"

#include "pixkiln/point.hpp"

namespace pixkiln::page {
namespace {

double distance_from_edge(const Box& box, const Box& frame) {
  return std::min(
      {box.left - frame.left, box.top - frame.top, frame.right - box.right, frame.bottom - box.bottom});
}

// An empty page has no strokes to tell its resolution by, and is seldom wider than Letter.
double inch_of(const Box& frame, double dpi) {
  constexpr double letter_width = 8.5;
  return std::min(dpi, std::max(frame.shorter_side() / letter_width, dpi / 2));
}

// Holes are 5 to 8 mm wide, and their middles lie about 12 mm from the edge.
bool lies_like_a_hole(const Box& box, const Box& frame, double inch) {
  constexpr double narrowest = 0.14;
  constexpr double widest = 0.55;
  constexpr double furthest = 1.1;
  return box.longer_side() >= narrowest * inch && box.longer_side() <= widest * inch &&
         distance_from_edge(box, frame) <= furthest * inch;
}

bool is_round(const Box& box) {
  return box.shorter_side() >= 0.85 * box.longer_side();
}

// A hole shows the scanner's lid: a dark disc, or under a white lid only the shadow of its rim. A figure may
// look like such a rim, but has no twin far away along the same edge.
bool is_punch_hole(const Glyph& glyph, const std::vector<const Glyph*>& others, const Box& frame,
                   double inch) {
  // A disc fills 0.79 of its box.
  constexpr double least_fill = 0.7;
  constexpr double most_fill = 0.86;
  constexpr double least_apart = 0.8;
  const Box& box = glyph.box;
  if (!lies_like_a_hole(box, frame, inch)) return false;
  const double fill = glyph.mark->area / (glyph.mark->box.width() * glyph.mark->box.height());
  if (is_round(box) && fill >= least_fill && fill <= most_fill) return true;
  return std::ranges::any_of(others, [&](const Glyph* other) {
    const Place apart = other->box.centre() - box.centre();
    const double slack = box.longer_side() / 5;
    return lies_like_a_hole(other->box, frame, inch) && apart.length() >= least_apart * inch &&
           std::min(std::abs(apart.x), std::abs(apart.y)) <= 3 * slack &&
           std::abs(other->box.width() - box.width()) <= slack &&
           std::abs(other->box.height() - box.height()) <= slack;
  });
}

// What shows through the paper is both faint and blurred. Pencil is faint, but sharp.
bool shows_through(const PixelView& greys, const Box& box) {
  constexpr double most_contrast = 0.3;
  // Of the contrast, from one pixel to the next. Ink's edge has about 0.45.
  constexpr double steepest = 0.33;
  constexpr double rim = 6;
  const Box near = box.grown(rim);
  const int left = std::max(static_cast<int>(near.left), 1);
  const int top = std::max(static_cast<int>(near.top), 1);
  const int right = std::min(static_cast<int>(near.right), greys.shape.width - 1);
  const int bottom = std::min(static_cast<int>(near.bottom), greys.shape.height - 1);
  double darkest = 255;
  double lightest = 0;
  double slope = 0;
  for_each_cell({left, top, right - left, bottom - top}, [&](Point at) {
    double mean = 0;
    Place change;
    for_each_cell({-1, -1, 3, 3}, [&](Point off) {
      const double grey = greys.row(at.y + off.y)[at.x + off.x];
      mean += grey / 9;
      change = change + Place{off.x * grey, off.y * grey} * (1.0 / 6);
    });
    darkest = std::min(darkest, mean);
    lightest = std::max(lightest, mean);
    slope = std::max(slope, change.length());
  });
  return lightest - darkest <= most_contrast * lightest && slope < steepest * (lightest - darkest);
}

}  // namespace

bool is_content(const Glyph& glyph, const Box& frame, double dpi) {
  // In inches: a small letter of 7 point type, and how far an edge's shadow reaches.
  constexpr double least_size = 0.04;
  constexpr double rim = 0.03;
  constexpr double edge_zone = 0.25;
  constexpr double slender = 8;
  const double inch = inch_of(frame, dpi);
  const Box& box = glyph.box;
  if (box.longer_side() < least_size * inch) return false;
  const double distance = distance_from_edge(box, frame);
  const bool is_sliver =
      box.longer_side() > slender * box.shorter_side() && distance + box.shorter_side() < edge_zone * inch;
  if (is_sliver) return false;
  if (distance > rim * inch) return true;
  // At the edge, a black margin is long and has little outline, or lies beside the sheet.
  const auto rows = static_cast<double>(glyph.mark->stretches.size());
  const bool is_plain = rows <= 2.5 * glyph.mark->box.height();
  return glyph.mark->ground != Ground::outside && !(is_plain && box.longer_side() > frame.shorter_side() / 4);
}

Finding find_blank(const Analysis& found, const std::vector<Glyph>& glyphs, const Box& frame,
                   const Perspective& view, const std::function<bool(Place)>& holds) {
  // More marks are not holes, and comparing them all would take long.
  constexpr std::size_t most_holes = 120;
  const double inch = inch_of(frame, found.dpi);
  std::vector<const Glyph*> content;
  for (const Glyph& glyph : glyphs) {
    if (is_content(glyph, frame, found.dpi)) content.push_back(&glyph);
  }
  if (content.size() > most_holes) return Finding::not_needed;
  std::vector<Box> kept;
  for (const Glyph* glyph : content) {
    if (!is_punch_hole(*glyph, content, frame, inch)) kept.push_back(glyph->mark->box);
  }
  // The model lets a few letters of strong show-through pass. More than that are writing, however blurred.
  constexpr std::size_t most_strays = 8;
  if (kept.size() > most_strays) return Finding::not_needed;
  const Download greys(grey(found.reduced));
  const auto is_stray = [&](const Box& box) {
    const double scale = 1.0 / found.reduction;
    return shows_through(greys.pixels(),
                         {box.left * scale, box.top * scale, box.right * scale, box.bottom * scale});
  };
  std::erase_if(kept, is_stray);
  if (kept.size() > 1) return Finding::not_needed;

  const double cell = found.cell_pixels();
  const auto box_of = [&](const Region& region) {
    const Rect& cells = region.box;
    return Box{cells.x * cell, cells.y * cell, (cells.x + cells.width) * cell,
               (cells.y + cells.height) * cell};
  };
  // A region counts unless it lies along the edge, or where a hole would.
  const auto is_within = [&](const Region& region) {
    constexpr double edge_zone = 0.25;
    const auto is_inner = [&](Point at) {
      const Place place = Place{at.x + 0.5, at.y + 0.5} * cell;
      return holds(place) && frame.grown(-edge_zone * inch).holds(view(place));
    };
    const Box box = view(box_of(region));
    return 2 * region.total(is_inner) > region.size() &&
           !(is_round(box) && lies_like_a_hole(box, frame, inch));
  };
  const CellMap<Ground>& kinds = found.grounds.kinds;
  const auto is_covered = [&](Point at) { return kinds[at] == Ground::picture || kinds[at] == Ground::tint; };
  if (std::ranges::any_of(regions_of(kinds.area(), is_covered), is_within)) return Finding::not_needed;
  const bool has_faint_marks =
      std::ranges::any_of(found.survey.doubtful_marks(found.letter_area()),
                          [&](const Region& mark) { return is_within(mark) && !is_stray(box_of(mark)); });
  return kept.empty() && !has_faint_marks ? Finding::done : Finding::unsure;
}

}  // namespace pixkiln::page
