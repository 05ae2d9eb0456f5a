// A value for each of a page's cells, on the host.
#pragma once

#include <cstring>
#include <vector>

#include "base/layout.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::page {

template <typename T>
struct CellMap {
  CellMap(int its_width, int its_height, const T& value = {})
      : width(its_width), height(its_height), cells(static_cast<std::size_t>(width) * height, value) {}

  /// Of an image whose pixels have the size and layout of a T.
  explicit CellMap(const Download& download)
      : CellMap(download.pixels().shape.width, download.pixels().shape.height) {
    copy_rows(download.pixels(), cells.data(), width * sizeof(T));
  }

  [[nodiscard]] T& operator[](Point at) { return cells[static_cast<std::size_t>(at.y) * width + at.x]; }
  [[nodiscard]] const T& operator[](Point at) const {
    return cells[static_cast<std::size_t>(at.y) * width + at.x];
  }
  [[nodiscard]] Rect area() const { return {0, 0, width, height}; }

  /// The cell, and those that are at most `reach` columns and rows away.
  [[nodiscard]] Rect around(Point at, Point reach = {1, 1}) const {
    const int left = std::max(at.x - reach.x, 0);
    const int top = std::max(at.y - reach.y, 0);
    return {left, top, std::min(at.x + reach.x + 1, width) - left,
            std::min(at.y + reach.y + 1, height) - top};
  }

  [[nodiscard]] Image on_device(int channels, Sample type, const Context& context) const {
    return upload(PixelView{{width, height, channels, type}, cells.data(), width * sizeof(T)}, context);
  }

  int width;
  int height;
  std::vector<T> cells;
};

template <typename Visit>
void for_each_cell(const Rect& area, const Visit& visit) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) visit(Point{x, y});
  }
}

template <typename Test>
bool any_cell(const Rect& area, const Test& test) {
  bool found = false;
  for_each_cell(area, [&](Point at) { found = found || test(at); });
  return found;
}

/// Cells that hang together, by their sides or corners.
struct Region {
  std::vector<Point> cells;
  Rect box;

  template <typename Count>
  [[nodiscard]] double total(const Count& count) const {
    double sum = 0;
    for (const Point at : cells) sum += count(at);
    return sum;
  }
  [[nodiscard]] double size() const { return static_cast<double>(cells.size()); }
  [[nodiscard]] bool touches_edge_of(const Rect& area) const {
    return box.x == 0 || box.y == 0 || box.x + box.width == area.width || box.y + box.height == area.height;
  }
};

/// Of the cells of `area`, which starts at the origin, that are members. Two neighbours must also `belong`
/// together.
template <typename Test, typename PairTest>
std::vector<Region> regions_of(const Rect& area, const Test& is_member, const PairTest& belong) {
  CellMap<std::uint8_t> waiting(area.width, area.height);
  for_each_cell(area, [&](Point at) { waiting[at] = is_member(at) ? 1 : 0; });
  std::vector<Region> regions;
  for_each_cell(area, [&](Point first) {
    if (waiting[first] == 0) return;
    Region& region = regions.emplace_back(Region{{first}, {first.x, first.y, 1, 1}});
    waiting[first] = 0;
    for (std::size_t next = 0; next < region.cells.size(); ++next) {
      const Point at = region.cells[next];
      region.box = enclose(region.box, {at.x, at.y, 1, 1});
      for_each_cell(waiting.around(at), [&](Point neighbour) {
        if (waiting[neighbour] == 0 || !belong(at, neighbour)) return;
        region.cells.push_back(neighbour);
        waiting[neighbour] = 0;
      });
    }
  });
  return regions;
}

template <typename Test>
std::vector<Region> regions_of(const Rect& area, const Test& is_member) {
  return regions_of(area, is_member, [](Point, Point) { return true; });
}

}  // namespace pixkiln::page
