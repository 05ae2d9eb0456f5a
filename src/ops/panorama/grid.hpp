// The coarse grid of square cells on which a panorama's seams and corrections are decided.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/areas.hpp"
#include "base/cores.hpp"
#include "base/layout.hpp"

namespace pixkiln::panorama {

/// The cells of 2^bits pixels that an area touches.
constexpr Rect cells_under(const Rect& area, int bits) {
  const int x = area.x >> bits;
  const int y = area.y >> bits;
  return {x, y, ((area.x + area.width - 1) >> bits) + 1 - x, ((area.y + area.height - 1) >> bits) + 1 - y};
}

/// Calls visit(first, end) for bands that make up `lines` rows or columns of `length` cells, on all cores.
template <typename Visit>
void share_lines(int lines, int length, Visit visit) {
  // Fewer are not worth waking a core for.
  constexpr int cells_in_band = 4096;
  const int band = divide_up(cells_in_band, std::max(length, 1));
  share_out(divide_up(lines, band), [&](std::size_t number) {
    const int first = static_cast<int>(number) * band;
    visit(first, std::min(first + band, lines));
  });
}

/// A rectangle of cells, on a plane that repeats along each axis whose period is not 0.
struct Window {
  Rect area;
  Point period{};

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(area.width) * area.height; }

  /// Row by row, or -1 outside.
  [[nodiscard, gnu::always_inline]] std::ptrdiff_t index(int x, int y) const {
    x -= area.x;
    y -= area.y;
    return is_below(x, area.width) && is_below(y, area.height) ? std::ptrdiff_t{y} * area.width + x
                                                               : index_past_rim(x, y);
  }

  /// Never past one whole period, so that no cell is there twice.
  [[nodiscard]] Window grown(int margin) const {
    Rect wider{area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
    if (period.x > 0 && wider.width >= period.x) wider = {0, wider.y, period.x, wider.height};
    if (period.y > 0 && wider.height >= period.y) wider = {wider.x, 0, wider.width, period.y};
    return {wider, period};
  }

  /// Calls visit(x, y, index).
  template <typename Visit>
  void for_each(Visit visit) const {
    for_rows(0, area.height, visit);
  }
  /// The same on all cores. Each row is one thread's.
  template <typename Visit>
  void share_each(Visit visit) const {
    share_lines(area.height, area.width, [&](int first, int end) { for_rows(first, end, visit); });
  }

 private:
  template <typename Visit>
  void for_rows(int first, int end, Visit& visit) const {
    std::size_t at = static_cast<std::size_t>(first) * area.width;
    for (int y = area.y + first; y < area.y + end; ++y) {
      for (int x = area.x; x < area.x + area.width; ++x) visit(x, y, at++);
    }
  }

  static bool is_below(int i, int size) { return static_cast<unsigned>(i) < static_cast<unsigned>(size); }
  // Kept apart, since index() is inlined into every loop over cells.
  [[nodiscard, gnu::noinline, gnu::pure]] std::ptrdiff_t index_past_rim(int x, int y) const {
    if (period.x > 0) x -= round_down(x, period.x);
    if (period.y > 0) y -= round_down(y, period.y);
    return is_below(x, area.width) && is_below(y, area.height) ? std::ptrdiff_t{y} * area.width + x : -1;
  }
};

template <typename T>
struct Grid {
  Window window;
  /// What the cells start as, and what lies outside.
  T outside;
  std::vector<T> values;

  explicit Grid(const Window& its_window = {}, T fill = {})
      : window(its_window), outside(fill), values(window.size(), fill) {}

  [[nodiscard, gnu::always_inline]] const T& operator()(int x, int y) const {
    const std::ptrdiff_t at = window.index(x, y);
    return at < 0 ? outside : values[at];
  }
  /// Of a cell inside.
  T& at(int x, int y) { return values[window.index(x, y)]; }
};

using Colour = std::array<float, 3>;

/// How much of a cell a layer has. Only whole cells can be compared.
enum class Cover : std::uint8_t { none, part, whole };

struct Cell {
  /// The mean; grey is there three times.
  Colour colour{};
  Cover cover = Cover::none;
};

/// A layer on the grid. Its window lies within the canvas.
using Survey = Grid<Cell>;

/// For each cell of the canvas, the number of the layer that it is taken from.
using Owners = Grid<std::uint16_t>;
inline constexpr std::uint16_t nobody = 0xffff;

inline constexpr std::array<Point, 4> four_neighbours{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

}  // namespace pixkiln::panorama
