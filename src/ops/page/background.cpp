#include "ops/page/background.hpp"

#include "base/layout.hpp"
#include "ops/page/colour_marks.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::page {
namespace {

// A pale rule or a faint note may be neither ink nor tint, and must not vanish. Specks may.
void back_strays(Blocks& blocks, double dpi) {
  // Fewer are the frayed edge of a stroke.
  constexpr int least_strays = 4;
  const auto has_strays = [&](Point at) {
    return !blocks[at].is_backed() && blocks[at].stray >= least_strays;
  };
  const int least_area = letter_area(dpi) / 2;
  for (const Region& mark : regions_of(blocks.area(), has_strays)) {
    if (mark.total([&](Point at) { return blocks[at].stray; }) < least_area) continue;
    for (const Point at : mark.cells)
      for_each_cell(blocks.around(at), [&](Point near) { blocks[near].backing = Backing::all_but_ink; });
  }
}

// Fills the holes from their rims inwards, a ring at a time.
void fill_hidden_ground(Blocks& blocks) {
  // The few bare pixels within a letter are tinged by it.
  constexpr int least_bare = 12;
  enum class State : std::uint8_t { hidden, in_ring, known };
  CellMap<State> states(blocks.width, blocks.height, State::known);
  std::vector<Point> candidates;
  for_each_cell(blocks.area(), [&](Point at) {
    Block& block = blocks[at];
    const bool hidden = block.is_backed() && block.bare < least_bare && (block.ink > 0 || block.bare == 0);
    if (!block.is_backed() || hidden) block.ground = white;
    if (!hidden) return;
    states[at] = State::hidden;
    candidates.push_back(at);
  });
  while (!candidates.empty()) {
    std::vector<Point> ring;
    for (const Point at : candidates) {
      if (states[at] != State::hidden) continue;
      ColourMean rim;
      for_each_cell(blocks.around(at), [&](Point near) {
        if (states[near] == State::known) rim.add(blocks[near].ground, 1);
      });
      if (rim.is_empty()) continue;
      blocks[at].ground = rim.value();
      states[at] = State::in_ring;
      ring.push_back(at);
    }
    candidates.clear();
    for (const Point at : ring) {
      states[at] = State::known;
      for_each_cell(blocks.around(at), [&](Point near) {
        if (states[near] == State::hidden) candidates.push_back(near);
      });
    }
  }
}

// A logo may be all ink, and yet have a drawing within it, which a stencil would flatten. Its blocks go to
// the background as they are. So do those around them, or the stencil's edge would show as a pale seam.
void back_drawings_in_ink(Blocks& blocks) {
  // More than the grain and the sheen of a solid area.
  constexpr int least_detail = 80;
  const auto has_gaps = [&](Point at) { return blocks[at].ink < block_side * block_side; };
  std::vector<Point> detailed;
  for_each_cell(blocks.area(), [&](Point at) {
    if (has_gaps(at) || colour_distance(blocks[at].darkest, blocks[at].lightest) < least_detail) return;
    // Next to the outline, the difference is only blur.
    if (!any_cell(blocks.around(at), has_gaps)) detailed.push_back(at);
  });
  for (const Point at : detailed) {
    for_each_cell(blocks.around(at), [&](Point near) { blocks[near].ink = 0; });
    for_each_cell(blocks.around(at, {2, 2}), [&](Point near) { blocks[near].backing = Backing::all; });
  }
}

}  // namespace

void plan_background(Blocks& blocks, double dpi) {
  back_strays(blocks, dpi);
  fill_hidden_ground(blocks);
  back_drawings_in_ink(blocks);
}

std::vector<Rect> backed_areas(const Blocks& blocks) {
  // So many white rows cost a JPEG less than the tables of another would.
  constexpr int most_rows_between = 16;
  std::vector<Rect> areas;
  for_each_cell(blocks.area(), [&](Point at) {
    if (!blocks[at].is_backed()) return;
    const Rect block{at.x, at.y, 1, 1};
    if (areas.empty() || at.y > areas.back().y + areas.back().height + most_rows_between)
      areas.push_back(block);
    areas.back() = enclose(areas.back(), block);
  });
  return areas;
}

Image without_ink(const Image& page, const Image& near_ink, const Blocks& blocks, const Rect& area) {
  const int channels = page.channels();
  const Shape coarse{divide_up(area.width, block_side), divide_up(area.height, block_side)};
  HostImage grounds(with_samples(coarse, channels, Sample::u8));
  HostImage backings(coarse);
  for (int y = 0; y < coarse.height; ++y) {
    const Block* row = &blocks[{area.x / block_side, area.y / block_side + y}];
    for (int x = 0; x < coarse.width; ++x) {
      std::copy_n(row[x].ground.begin(), channels, grounds.row(y) + x * channels);
      backings.row(y)[x] = static_cast<std::uint8_t>(row[x].backing);
    }
  }
  const auto in_pixels = [&](HostImage values) {
    const Image enlarged = resize(upload(std::move(values), page.context()),
                                  {coarse.width * block_side, coarse.height * block_side, Filter::point});
    return crop(enlarged, {0, 0, area.width, area.height});
  };
  const Image ground = in_pixels(std::move(grounds));
  const Image backing = in_pixels(std::move(backings));
  const auto where = [&](Backing value) { return backing == static_cast<int>(value); };
  const Image pixels = crop(page, area);
  const Image hidden = select(where(Backing::nothing), ground, select(crop(near_ink, area), ground, pixels));
  return select(where(Backing::all), pixels, hidden);
}

}  // namespace pixkiln::page
