// Which layer goes where, decided on the host.
#pragma once

#include <span>

#include "ops/panorama/grid.hpp"

namespace pixkiln::panorama {

struct Seams {
  Owners owners;
  /// For each layer, the distance in cells to the nearest one that another layer has more of. The canvas's
  /// rim thus has no say. It is 0 where the layer cannot be the owner.
  std::vector<Grid<float>> depths{};
  /// The greatest depth that two layers both reach in one cell.
  float half_widest_overlap = 0;
};

/// Gives each cell to its deepest layer, and to the earlier one of equals.
Seams midway_seams(std::span<const Survey> layers, const Window& canvas);

/// Moves the seams to where the layers agree. Colours count in steps of `unit`, which the eye just sees.
void optimise_seams(std::span<const Survey> layers, float unit, Seams& seams);

/// The pairs of layers that share a seam, each with the lower number first.
std::vector<std::pair<int, int>> meeting_layers(const Owners& owners);

/// The cells that two layers share only a part of, along the seams that run mostly through such cells.
std::vector<Point> find_narrow_overlaps(std::span<const Survey> layers, const Owners& owners);

/// Calls visit(first's colour, second's colour) for a few thousand cells that both have whole.
template <typename Visit>
void sample_overlap(const Survey& first, const Survey& second, Visit visit) {
  constexpr std::size_t enough = 4096;
  const Window both{shared_area(first.window.area, second.window.area)};
  const auto is_shared = [&](int x, int y) {
    return first(x, y).cover == Cover::whole && second(x, y).cover == Cover::whole;
  };
  std::size_t count = 0;
  both.for_each([&](int x, int y, std::size_t) { count += is_shared(x, y) ? 1 : 0; });
  const std::size_t step = count / enough + 1;
  both.for_each([&](int x, int y, std::size_t) {
    if (is_shared(x, y) && --count % step == 0) visit(first(x, y).colour, second(x, y).colour);
  });
}

/// 0 if there are none.
inline float median_of(std::vector<float> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// For each layer, the factors that bring its colours closest to its neighbours'. Their geometric mean is
/// 1. Values near `white` may be clipped, and are left out.
std::vector<Colour> matching_gains(std::span<const Survey> layers, float white);

}  // namespace pixkiln::panorama
