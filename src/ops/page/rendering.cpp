#include "ops/page/rendering.hpp"

#include <cmath>

#include "graph/node.hpp"
#include "ops/page/even_light.cl.hpp"
#include "ops/page/model.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::page {
namespace {

Image in_three_channels(const Image& image) {
  return image.channels() == 3 ? image : reorder(image, {0, 0, 0});
}

CellMap<std::uint8_t> cells_near(const CellMap<Ground>& kinds, std::initializer_list<Ground> wanted) {
  CellMap<std::uint8_t> mask(kinds.width, kinds.height);
  for_each_cell(kinds.area(), [&](Point at) {
    if (std::ranges::count(wanted, kinds[at]) > 0)
      for_each_cell(kinds.around(at), [&](Point near) { mask[near] = 255; });
  });
  return mask;
}

// See even_light.cl.
CellMap<std::uint8_t> guards_for(const CellMap<Ground>& kinds, const CellMap<CellCounts>& counts,
                                 const Patches* patches) {
  constexpr std::uint8_t ink_decides = 128;
  CellMap<std::uint8_t> guards = cells_near(kinds, {Ground::tint, Ground::picture});
  const CellMap<std::uint8_t> outside = cells_near(kinds, {Ground::outside});
  for_each_cell(kinds.area(), [&](Point at) {
    if (guards[at] > 0) return;
    const auto is_cleared = [&](Point cell) { return patches != nullptr && patches->cleared[cell] != 0; };
    const auto has_ink = [&](Point near) { return counts[near].ink > 0 && !is_cleared(near); };
    const bool goes = (outside[at] > 0 || is_cleared(at)) && !any_cell(counts.around(at), has_ink);
    guards[at] = goes ? 0 : ink_decides;
  });
  return guards;
}

Image gains_for(const CellMap<Light>& paper, const Image& page) {
  // As even_light.cl has it.
  constexpr float gain_of_one = 1 << 11;
  // Darker paper would only have its noise magnified.
  constexpr float dimmest = 16;
  CellMap<std::array<std::uint16_t, 3>> gains(paper.width, paper.height);
  for_each_cell(paper.area(), [&](Point at) {
    std::ranges::transform(paper[at], gains[at].begin(), [&](float light) {
      return static_cast<std::uint16_t>(std::lround(255 * gain_of_one / std::max(light, dimmest)));
    });
  });
  const Image all = gains.on_device(3, Sample::u16, page.context());
  return page.channels() == 3 ? all : reorder(all, {0});
}

}  // namespace

Image even_light(const Image& page, const Image& gains, const Image& guards, const Image& odds, int white) {
  const graph::Step step{kernels::even_light, {}, {{"int", int{doubtful_odds}}, {"int", white}}};
  return graph::make_image("flatten", page.shape(), step, {page, gains, guards, odds});
}

Rendering::Rendering(const Analysis& found, int widest_mark) : found_(found), widest_mark_(widest_mark) {}

const Rendering::Lighting& Rendering::lighting() {
  if (lighting_) return *lighting_;
  const Image means = average_cells(found_.reduced, found_.odds, bare_odds);
  const int side = (widest_mark_ / found_.cell_pixels() + 1) | 1;
  const Download closed(in_three_channels(close_safe(means, {side, side})));
  CellMap<Colour> colours{Download(in_three_channels(means))};
  CellMap<Ground> kinds = found_.grounds.kinds;
  complete_tints(kinds, colours);
  CellMap<Light> paper = find_paper(CellMap<Colour>(closed), kinds);
  return lighting_.emplace(Lighting{std::move(colours), std::move(kinds), std::move(paper)});
}

const Patches* Rendering::patches() {
  const CellMap<Ground>& kinds = found_.grounds.kinds;
  if (!patches_ && any_cell(kinds.area(), [&](Point at) {
        return kinds[at] == Ground::tint || kinds[at] == Ground::outside;
      })) {
    const Download means(in_three_channels(average_cells(found_.reduced, found_.odds, 255)));
    const CellMap<Light>& paper = lighting().paper;
    patches_ = decide_patches(found_, CellMap<Colour>(means), paper);
  }
  return patches_ ? &*patches_ : nullptr;
}

Image Rendering::at_page_size(const Image& reduced) const {
  if (found_.reduction == 1) return reduced;
  return resize(reduced, {found_.page.width(), found_.page.height(), Filter::bilinear});
}

Image Rendering::spread(const Image& cells, Filter filter) const {
  const int side = found_.cell_pixels();
  return crop(resize(cells, {cells.width() * side, cells.height() * side, filter}),
              {0, 0, found_.page.width(), found_.page.height()});
}

Image Rendering::odds() {
  Image strokes = at_page_size(found_.odds);
  if (patches() == nullptr) return strokes;
  const auto& [cleared, solid, outlined] = *patches();
  if (std::ranges::max(cleared.cells) > 0)
    strokes = select(spread(cleared.on_device(1, Sample::u8, strokes.context()), Filter::point), 0, strokes);
  const auto below = [&](const CellMap<std::uint8_t>& levels) {
    return less(pixkiln::grey(found_.page),
                spread(levels.on_device(1, Sample::u8, strokes.context()), Filter::point));
  };
  if (std::ranges::max(solid.cells) > 0) strokes = select(below(solid), 255, strokes);
  if (std::ranges::max(outlined.cells) == 0) return strokes;
  // Grain and the dots of a screen go first.
  const Brick brick{2 * found_.reduction + 3, 2 * found_.reduction + 3};
  const Image whole = open(close(threshold(below(outlined), {0, Ink::bright}), brick), brick);
  return select(subtract(whole, erode(whole, brick)), 255, strokes);
}

bool Rendering::needs_colour() {
  // Anything narrower is a band.
  constexpr double least_inches = 1;
  return found_.grounds.has_picture || std::ranges::any_of(found_.grounds.tints, [&](const Region& tint) {
           return std::min(tint.box.width, tint.box.height) * found_.cell_pixels() >=
                      least_inches * found_.dpi &&
                  has_many_colours(tint, lighting().colours);
         });
}

Image Rendering::grey() {
  // Ink is black and paper is white from odds of twelve to one on.
  constexpr double soft_steps = 30;
  if (found_.is_bilevel) return ~found_.odds;
  const double slope = -127.5 / soft_steps;
  Image ink = convert(odds(), {.scale = slope, .offset = 127.5 - slope * (even_odds - 0.5)});
  if (!found_.grounds.has_picture) return ink;
  return select(mask_of({Ground::picture}), pixkiln::grey(colour()), ink);
}

Image Rendering::colour(double white) {
  // A stroke's blurred rim reaches about so many pixels past it.
  constexpr int rim = 2;
  const Image& page = found_.page;
  if (found_.is_bilevel) return page;
  const auto& [colours, kinds, paper] = lighting();
  const Image guards =
      guards_for(kinds, found_.survey.cells(), patches()).on_device(1, Sample::u8, page.context());
  const Image near_ink = at_page_size(dilate(found_.odds, {2 * rim + 1, 2 * rim + 1}));
  return even_light(page, spread(gains_for(paper, page), Filter::bilinear), spread(guards, Filter::bilinear),
                    near_ink, static_cast<int>(255 * white));
}

Image Rendering::mask_of(std::initializer_list<Ground> wanted) {
  const CellMap<Ground>& kinds = found_.is_bilevel ? found_.grounds.kinds : lighting().kinds;
  return spread(cells_near(kinds, wanted).on_device(1, Sample::u8, found_.page.context()), Filter::point);
}

}  // namespace pixkiln::page
