#include "ops/page/framing.hpp"

#include <cmath>
#include <numbers>

#include "ops/orientation/rotate.hpp"
#include "ops/page/model.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"
#include "pixkiln/threshold.hpp"
#include "pixkiln/warp.hpp"

namespace pixkiln::page {
namespace {

// The extent of some cells after the page is turned.
class TurnedBounds {
 public:
  TurnedBounds(const Analysis& found, double degrees)
      : cos_(std::cos(degrees * std::numbers::pi / 180)),
        sin_(std::sin(degrees * std::numbers::pi / 180)),
        size_{found.page.width(), found.page.height()},
        cell_(found.cell_pixels()) {}

  void add(Point cell) {
    for_each_cell({cell.x, cell.y, 2, 2}, [&](Point corner) {
      const double x = std::min(corner.x * cell_, size_[0]) - size_[0] / 2.0;
      const double y = std::min(corner.y * cell_, size_[1]) - size_[1] / 2.0;
      const std::array turned{size_[0] / 2.0 + x * cos_ - y * sin_, size_[1] / 2.0 + x * sin_ + y * cos_};
      for (const int axis : {0, 1}) {
        low_.at(axis) = std::min(low_.at(axis), static_cast<int>(std::floor(turned.at(axis))));
        high_.at(axis) = std::max(high_.at(axis), static_cast<int>(std::ceil(turned.at(axis))));
      }
    });
  }

  /// The smallest and least shifted one that holds them.
  [[nodiscard]] Rect window() const {
    const auto [x, width] = along(0);
    const auto [y, height] = along(1);
    return {x, y, width, height};
  }

 private:
  [[nodiscard]] std::pair<int, int> along(int axis) const {
    const int low = low_.at(axis);
    const int high = high_.at(axis);
    if (low > high) return {0, size_.at(axis)};
    const int length = std::max(size_.at(axis), high - low);
    return {std::clamp(0, high - length, low), length};
  }

  double cos_;
  double sin_;
  std::array<int, 2> size_;
  int cell_;
  std::array<int, 2> low_{std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  std::array<int, 2> high_{std::numeric_limits<int>::min(), std::numeric_limits<int>::min()};
};

// A black margin, or the line that the sheet's edge leaves. It is long, and either solid or thin.
bool is_page_edge(const Region& mark, const CellMap<CellCounts>& cells) {
  constexpr int thin_cells = 3;
  const int length = std::max(mark.box.width, mark.box.height);
  if (!mark.touches_edge_of(cells.area()) || length < std::min(cells.width, cells.height) / 4) return false;
  const double ink = mark.total([&](Point at) { return cells[at].ink; });
  const double outline = mark.total([&](Point at) { return cells[at].outline; });
  // Writing has much outline for its ink and its length.
  return ink > cell_side * outline || outline < thin_cells * cell_side * (mark.box.width + mark.box.height);
}

}  // namespace

Image Framing::applied_to(const Image& image, double background) const {
  if (!mesh) return degrees == 0 ? image : orientation::rotate_into(image, degrees, background, window);
  const double value = std::round(255 * background);
  return remap(hidden ? select(*hidden, value, image) : image, *mesh,
               {.width = window.width, .height = window.height, .value = {value}});
}

void Framing::hide(CellMap<std::uint8_t> cells, const Analysis& found) {
  const int side = found.cell_pixels();
  const Image spread = resize(cells.on_device(1, Sample::u8, found.page.context()),
                              {cells.width * side, cells.height * side, Filter::bilinear});
  hidden = threshold(crop(spread, {0, 0, found.page.width(), found.page.height()}), {127, Ink::bright});
  hidden_cells = std::move(cells);
}

// A smaller tilt harms OCR less than resampling would, which leaves steps in the outline of bits.
double turn_for(const Skew& skew, bool is_bits) {
  const double degrees = skew.degrees.value_or(0);
  return std::abs(degrees) < (is_bits ? 0.25 : 0.1) ? 0 : degrees;
}

Framing frame(const Analysis& found, double degrees) {
  const Rect whole{0, 0, found.page.width(), found.page.height()};
  if (degrees == 0) return {0, whole};
  const CellMap<CellCounts>& cells = found.survey.cells();
  const auto has_ink = [&](Point at) { return cells[at].ink > 0; };
  // The ends of each row tell whether all ink fits, as it mostly does.
  TurnedBounds all(found, degrees);
  for (int y = 0; y < cells.height; ++y) {
    int first = 0;
    int last = cells.width - 1;
    while (first <= last && !has_ink({first, y})) ++first;
    while (first < last && !has_ink({last, y})) --last;
    if (first > last) continue;
    all.add({first, y});
    all.add({last, y});
  }
  if (all.window() == whole) return {degrees, whole};
  TurnedBounds writing(found, degrees);
  for (const Region& mark : regions_of(cells.area(), has_ink)) {
    if (mark.total([&](Point at) { return cells[at].ink; }) < found.letter_area() ||
        is_page_edge(mark, cells))
      continue;
    for (const Point at : mark.cells) writing.add(at);
  }
  return {degrees, writing.window()};
}

}  // namespace pixkiln::page
