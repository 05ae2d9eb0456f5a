#include "ops/panorama/narrow_overlaps.hpp"

#include <cmath>

namespace pixkiln::panorama {

NarrowOverlaps::NarrowOverlaps(std::span<const Point> cells, int bits) : bits_(bits) {
  // Each patch costs a launch, and a large one holds many pixels beside a slanting seam.
  constexpr int patch_cells = 8;
  for (const Point cell : cells) {
    Patch& patch = patches_[{cell.y / patch_cells, cell.x / patch_cells}];
    const Rect area{cell.x << bits, cell.y << bits, 1 << bits, 1 << bits};
    patch.area = patch.cells.empty() ? area : enclose(patch.area, area);
    if (std::ranges::count(patch.cells, cell) == 0) patch.cells.push_back(cell);
  }
}

void NarrowOverlaps::take_pixels(int layer, const Rect& place,
                                 const std::function<Image(const Rect&)>& read) {
  for (auto& [_, patch] : patches_) {
    const Rect part = shared_area(patch.area, place);
    if (!has_area(part)) continue;
    const Download download(read(part));
    const PixelView values = download.pixels();
    Survey& pixels = patch.pixels.try_emplace(layer, Window{patch.area}).first->second;
    Window{part}.for_each([&](int x, int y, std::size_t) {
      const float* value = values.row<float>(y - part.y) + 4 * (x - part.x);
      if (value[3] > 0 && std::isfinite(value[0] + value[1] + value[2]))
        pixels.at(x, y) = {{value[0], value[1], value[2]}, Cover::whole};
    });
  }
}

void NarrowOverlaps::compare_cell(const Patch& patch, Point cell, std::span<Survey> layers) const {
  struct Sharer {
    Cell* cell;
    const Survey* pixels;
    Colour sum{};
  };
  std::vector<Sharer> sharers;
  for (const auto& [layer, pixels] : patch.pixels) {
    if (layers[layer](cell.x, cell.y).cover != Cover::none)
      sharers.push_back({&layers[layer].at(cell.x, cell.y), &pixels});
  }
  float count = 0;
  Window{{cell.x << bits_, cell.y << bits_, 1 << bits_, 1 << bits_}}.for_each([&](int x, int y, std::size_t) {
    const auto lacks_it = [&](const Sharer& each) { return (*each.pixels)(x, y).cover == Cover::none; };
    if (std::ranges::any_of(sharers, lacks_it)) return;
    ++count;
    for (Sharer& each : sharers) {
      for (int c = 0; c < 3; ++c) each.sum[c] += (*each.pixels)(x, y).colour[c];
    }
  });
  if (count == 0) return;
  for (const Sharer& each : sharers)
    *each.cell = {{each.sum[0] / count, each.sum[1] / count, each.sum[2] / count}, Cover::whole};
}

void NarrowOverlaps::make_comparable(std::span<Survey> layers) const {
  for (const auto& [_, patch] : patches_) {
    for (const Point cell : patch.cells) compare_cell(patch, cell, layers);
  }
}

}  // namespace pixkiln::panorama
