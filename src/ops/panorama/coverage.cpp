#include "ops/panorama/coverage.hpp"

#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::panorama {

void Coverage::add(const LayerRows& rows) {
  const Rect& area = layout_.areas[rows.layer];
  const std::span runs = std::span(runs_).subspan(area.y + rows.top, rows.pixels.height());
  if (!has_alpha(rows.pixels.shape())) {
    for (std::vector<Run>& row : runs) row.push_back({area.x, area.x + area.width});
    return;
  }
  const Download download(split(rows.pixels).back() > 0.0);
  const PixelView present = download.pixels();
  for (int y = 0; y < std::ssize(runs); ++y) {
    const std::string_view row(present.row<char>(y), area.width);
    for (std::size_t start = row.find('\xff'); start < row.size();) {
      const std::size_t end = std::min(row.find('\0', start), row.size());
      runs[y].push_back({area.x + static_cast<int>(start), area.x + static_cast<int>(end)});
      start = row.find('\xff', end);
    }
  }
}

// Each row is the foot of a histogram of how far up the cover reaches, whose rectangles a stack finds.
Rect Coverage::largest_rectangle() const {
  struct Step {
    int start;
    int height;
  };
  const int width = layout_.shape.width;
  // A last column that is never covered ends all steps.
  std::vector<int> heights(width + 1);
  std::vector<std::uint8_t> covered(width + 1);
  std::vector<Step> steps;
  Rect best;
  for (int y = 0; y < std::ssize(runs_); ++y) {
    std::ranges::fill(covered, 0);
    for (const Run& run : runs_[y]) std::fill(covered.begin() + run.start, covered.begin() + run.end, 1);
    steps = {{0, 0}};
    for (int x = 0; x <= width; ++x) {
      const int height = heights[x] = covered[x] != 0 ? heights[x] + 1 : 0;
      int start = x;
      for (; steps.back().height > height; steps.pop_back()) {
        start = steps.back().start;
        const Rect found{start, y + 1 - steps.back().height, x - start, steps.back().height};
        if (std::int64_t{found.width} * found.height > std::int64_t{best.width} * best.height) best = found;
      }
      if (steps.back().height < height) steps.push_back({start, height});
    }
  }
  return best;
}

}  // namespace pixkiln::panorama
