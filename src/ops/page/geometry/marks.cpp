#include "ops/page/geometry/marks.hpp"

#include <bit>

namespace pixkiln::page {
namespace {

struct InkRun {
  int left;
  int right;
  int y;
  /// An earlier run of the same mark, or this one if it is the first.
  int parent;
};

// The first pixel from `x` on that is ink, or that is not.
int next_pixel(const std::uint32_t* row, int x, int width, bool ink) {
  while (x < width) {
    const auto rest = (ink ? row[x / 32] : ~row[x / 32]) << (x % 32);
    if (rest != 0) return std::min(x + std::countl_zero(rest), width);
    x = (x | 31) + 1;
  }
  return width;
}

int first_run_of(std::vector<InkRun>& runs, int run) {
  while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

std::vector<InkRun> joined_runs(const PixelView& bits) {
  std::vector<InkRun> runs;
  const int width = bits.shape.width;
  int above = 0;
  for (int y = 0; y < bits.shape.height; ++y) {
    const auto* row = bits.row<std::uint32_t>(y);
    const int row_start = static_cast<int>(runs.size());
    for (int x = next_pixel(row, 0, width, true); x < width;) {
      const int end = next_pixel(row, x, width, false);
      const int own = static_cast<int>(runs.size());
      runs.push_back({x, end, y, own});
      while (above < row_start && runs[above].right < x) ++above;
      for (int other = above; other < row_start && runs[other].left <= end; ++other) {
        const int theirs = first_run_of(runs, other);
        const int ours = first_run_of(runs, own);
        runs[std::max(theirs, ours)].parent = std::min(theirs, ours);
      }
      x = next_pixel(row, end, width, true);
    }
    above = row_start;
  }
  return runs;
}

void measure(Mark& mark, const Analysis& found) {
  constexpr std::array<Place, 8> directions{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  std::array<double, 8> reach{};
  reach.fill(-Box::far);
  for (const Stretch& stretch : mark.stretches) {
    for (std::size_t way = 0; way < directions.size(); ++way) {
      const Place towards = directions[way];
      const Place end{(stretch.left + stretch.right + towards.x * (stretch.right - stretch.left)) / 2,
                      stretch.y + towards.y * found.reduction / 2};
      if (end.dot(towards) <= reach[way]) continue;
      reach[way] = end.dot(towards);
      mark.extremes[way] = end;
    }
  }
  for (const Place extreme : mark.extremes) mark.box.add(extreme);
  const Place cell = mark.box.centre() * (1.0 / found.cell_pixels());
  mark.ground = found.grounds.kinds[{static_cast<int>(cell.x), static_cast<int>(cell.y)}];
}

}  // namespace

std::vector<Mark> find_marks(const Analysis& found) {
  // Even the dot of an i is larger, in squares of the strokes' width.
  constexpr double speck = 0.2;
  const Download bits(found.survey.bits());
  std::vector<InkRun> runs = joined_runs(bits.pixels());
  std::vector<int> areas(runs.size());
  for (int run = 0; run < std::ssize(runs); ++run)
    areas[first_run_of(runs, run)] += runs[run].right - runs[run].left;

  const auto scale = static_cast<float>(found.reduction);
  std::vector<Mark> marks;
  std::vector<std::size_t> mark_of(runs.size());
  for (int run = 0; run < std::ssize(runs); ++run) {
    const int first = first_run_of(runs, run);
    const double area = 1.0 * areas[first] * scale * scale;
    if (areas[first] < 2 || area < speck * found.stroke * found.stroke) continue;
    if (first == run) {
      mark_of[run] = marks.size();
      marks.emplace_back().area = area;
    }
    const InkRun& own = runs[run];
    marks[mark_of[first]].stretches.push_back({own.left * scale, own.right * scale, (own.y + 0.5F) * scale});
  }
  // A patterned desk passes for a picture, and the sheet within it for a part of that.
  const bool is_all_picture = found.grounds.is_all_picture();
  for (Mark& mark : marks) {
    measure(mark, found);
    if (is_all_picture) mark.ground = Ground::paper;
  }
  return marks;
}

}  // namespace pixkiln::page
