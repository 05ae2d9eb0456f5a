#include "ops/page/geometry/leaf.hpp"

#include "ops/page/geometry/blank.hpp"

namespace pixkiln::page {
namespace {

template <typename Map>
Box bounds_of_content(const Analysis& found, const Leaf& leaf, const Map& map) {
  Box bounds;
  for (const Glyph& glyph : seen_through(leaf.view, leaf.marks)) {
    if (!is_content(glyph, leaf.frame, found.dpi)) continue;
    for (const Place extreme : glyph.mark->extremes) {
      if (leaf.holds(extreme)) bounds.add(map(extreme));
    }
  }
  const CellMap<Ground>& kinds = found.grounds.kinds;
  for_each_cell(kinds.area(), [&](Point cell) {
    const Place at = Place{cell.x + 0.5, cell.y + 0.5} * found.cell_pixels();
    if (kinds[cell] == Ground::picture && leaf.holds(at) && leaf.frame.holds(leaf.view(at)))
      bounds.add(map(at));
  });
  return bounds;
}

// The least shifted and grown range that holds the content. What has to move gets a margin, if there is room.
std::pair<int, int> range_holding(double start, double length, double low, double high, double margin) {
  if (low < start || high > start + length) {
    if (high - low > length) length = high - low + 2 * margin;
    margin = std::min(margin, (length - (high - low)) / 2);
    start = std::min(std::max(start, high + margin - length), low - margin);
  }
  return {static_cast<int>(std::lround(start)), std::max(1, static_cast<int>(std::lround(length)))};
}

// See Framing::hide().
CellMap<std::uint8_t> cells_beside(const Analysis& found, const Leaf& leaf) {
  // A ramp over two cells places the border between their middles.
  const double per_pixel = 64.0 / found.cell_pixels();
  CellMap<std::uint8_t> beside(found.grounds.kinds.width, found.grounds.kinds.height);
  for_each_cell(beside.area(), [&](Point cell) {
    const double depth = leaf.depth_of(Place{cell.x + 0.5, cell.y + 0.5} * found.cell_pixels());
    beside[cell] = static_cast<std::uint8_t>(std::clamp(128 - depth * per_pixel, 0.0, 255.0));
  });
  return beside;
}

}  // namespace

Framing frame(const Analysis& found, const Leaf& leaf, const Straightening& straightening) {
  // Between nodes so many pixels apart, a tight curl is straight to a fraction of a pixel.
  constexpr int mesh_step = 24;
  constexpr double margin_inches = 0.08;
  const std::optional<Flattening>& flattening = straightening.flattening;
  const Perspective to_level = leaf.view.then(straightening.levelling);
  const Perspective last_turn = Perspective::quarter_turns(straightening.quarters);
  const Box content = bounds_of_content(found, leaf, [&](Place at) {
    return last_turn(flattening ? (*flattening)(to_level(at)) : to_level(at));
  });
  const Box wanted = last_turn(leaf.frame);
  const double margin = margin_inches * found.dpi;
  const auto [left, width] = range_holding(wanted.left, wanted.width(), content.left, content.right, margin);
  const auto [top, height] = range_holding(wanted.top, wanted.height(), content.top, content.bottom, margin);
  check_size(width, height);

  Framing framing{.window = {left, top, width, height}};
  const Perspective turn_back = last_turn.inverse();
  const Perspective to_picture = to_level.inverse();
  CellMap<std::array<float, 2>> mesh(width / mesh_step + 2, height / mesh_step + 2);
  const Place first{left + 0.5, top + 0.5};
  const Place step{(width - 1.0) / (mesh.width - 1), (height - 1.0) / (mesh.height - 1)};
  for_each_cell(mesh.area(), [&](Point node) {
    const Place flat = turn_back(first + Place{node.x * step.x, node.y * step.y});
    const Place source = to_picture(flattening ? flattening->source_of(flat) : flat);
    mesh[node] = {static_cast<float>(source.x - 0.5), static_cast<float>(source.y - 0.5)};
  });
  framing.mesh = mesh.on_device(2, Sample::f32, found.page.context());
  if (leaf.depth_of) framing.hide(cells_beside(found, leaf), found);
  return framing;
}

}  // namespace pixkiln::page
