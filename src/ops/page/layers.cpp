#include "ops/page/layers.hpp"

#include <cmath>

#include "base/areas.hpp"
#include "base/layout.hpp"
#include "ops/binary/words.hpp"
#include "ops/page/background.hpp"
#include "ops/page/palette.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::page {
namespace {

// The resolution that the sizes of letters are reckoned by. A file may state any.
double working_dpi(const Image& page) {
  constexpr double usual = 300;
  constexpr double least = 75;
  constexpr double most = 1200;
  return std::clamp(page.metadata().resolution.value_or(Resolution{usual, usual}).x, least, most);
}

// A scanner's blur and JPEG's ringing tinge the ground this far around a stroke.
Brick halo_brick(double dpi) {
  constexpr double halos_per_inch = 100;
  constexpr int least_reach = 2;
  const int side = 2 * std::max(least_reach, static_cast<int>(std::lround(dpi / halos_per_inch))) + 1;
  return {side, side};
}

// The background's pixels for each of the page's, along a side.
double background_scale(const Shape& page, double dpi) {
  // Printed pictures have no more detail: their screens have about as many lines.
  constexpr double background_dpi = 150;
  // A small page has none to spare, whatever resolution it states.
  constexpr double least_side = 1000;
  // JPEG holds no more.
  constexpr double most_side = 65000;
  const int side = std::max(page.width, page.height);
  return std::min({1.0, std::max(background_dpi / dpi, least_side / side), most_side / side});
}

Rect pixels_of(const Rect& blocks, const Shape& page) {
  return shared_area(
      {blocks.x * block_side, blocks.y * block_side, blocks.width * block_side, blocks.height * block_side},
      {0, 0, page.width, page.height});
}

Layer background_layer(const Image& whole, const Rect& area, double scale) {
  const auto scaled_side = [&](int side) { return static_cast<int>(std::ceil(side * scale)); };
  if (scale == 1) return {whole, area};
  return {resize(whole, {scaled_side(area.width), scaled_side(area.height), Filter::bicubic}), area};
}

void add_stencils(Layers& layers, const Image& text, const Blocks& blocks,
                  const std::vector<PaletteInk>& inks) {
  constexpr int blocks_per_word = 32 / block_side;
  constexpr std::uint8_t no_stencil = 255;
  CellMap<std::uint8_t> numbers(blocks.width, blocks.height, no_stencil);
  std::vector<Rect> areas;
  for (const PaletteInk& ink : inks) {
    std::optional<Rect> area;
    for (const Point at : ink.blocks) {
      numbers[at] = areas.size();
      const Rect word{round_down(at.x, blocks_per_word), at.y, blocks_per_word, 1};
      area = enclose(area.value_or(word), word);
    }
    areas.push_back(pixels_of(*area, text.shape()));
  }
  const Image owners = numbers.on_device(1, Sample::u8, text.context());
  for (std::size_t number = 0; number < inks.size(); ++number)
    layers.push_back({pick_blocks(text, owners, number, areas[number]), areas[number], inks[number].colour});
}

}  // namespace

std::variant<Image, Layers> split_into_layers(const Image& page, const PageParts& parts) {
  const double dpi = working_dpi(page);
  const auto outside_pictures = [&](const Image& bits) {
    return binary::combine(bits, binary::Logic::only_first, parts.picture);
  };
  Image text = outside_pictures(parts.ink).with_metadata(page.metadata());
  const Image near_text = outside_pictures(dilate(text, halo_brick(dpi)));
  Blocks blocks = survey_blocks(page, text, near_text, parts.ground);
  plan_background(blocks, dpi);
  const std::vector<PaletteInk> inks = choose_palette(find_colour_marks(blocks, dpi), dpi);

  Layers layers;
  for (const Rect& backed : backed_areas(blocks)) {
    const Rect area = pixels_of(backed, page.shape());
    layers.push_back(background_layer(without_ink(page, near_text, blocks, area), area,
                                      background_scale(page.shape(), dpi)));
  }
  if (layers.empty() && std::ranges::all_of(inks, [](const PaletteInk& ink) { return ink.colour == black; }))
    return text;
  add_stencils(layers, text, blocks, inks);
  return layers;
}

}  // namespace pixkiln::page
