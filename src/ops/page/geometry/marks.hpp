// The connected marks of a page's ink, on the host, where they can be seen through any map.
#pragma once

#include "ops/page/analysis.hpp"
#include "ops/page/geometry/plane.hpp"

namespace pixkiln::page {

/// Ink in one row, in the whole page's pixels.
struct Stretch {
  float left;
  float right;
  float y;
};

/// In the whole page's pixels.
struct Mark {
  std::vector<Stretch> stretches;
  /// How far it reaches in each of eight directions, which gives its bounds after a turn.
  std::array<Place, 8> extremes;
  Box box;
  double area = 0;
  /// Under its middle.
  Ground ground = Ground::paper;
};

/// All but the smallest specks. Waits for the device.
std::vector<Mark> find_marks(const Analysis& found);

/// A mark as a map shows it.
struct Glyph {
  const Mark* mark;
  Box box;
};

template <typename Map>
Glyph seen_through(const Map& map, const Mark& mark) {
  Glyph glyph{&mark, {}};
  for (const Place extreme : mark.extremes) glyph.box.add(map(extreme));
  return glyph;
}

using Marks = std::vector<const Mark*>;

template <typename Map>
std::vector<Glyph> seen_through(const Map& map, const Marks& marks) {
  std::vector<Glyph> glyphs;
  glyphs.reserve(marks.size());
  for (const Mark* mark : marks) glyphs.push_back(seen_through(map, *mark));
  return glyphs;
}

}  // namespace pixkiln::page
