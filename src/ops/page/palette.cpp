#include "ops/page/palette.hpp"

#include <functional>
#include <tuple>

namespace pixkiln::page {
namespace {

// Each is an image in the file, which a viewer must draw.
constexpr std::size_t most_inks = 32;
// Closer colours are hard to tell apart in thin strokes.
constexpr int one_ink_distance = 22;
// In the channel that differs most from the ground. OCR cuts a page about halfway between black and white,
// and would lose paler ink.
constexpr int least_ink_contrast = 140;

int contrast_of(const Colour& ink, const Colour& ground) {
  return std::max({std::abs(ink[0] - ground[0]), std::abs(ink[1] - ground[1]), std::abs(ink[2] - ground[2])});
}

// Black ink turns brown with age and in a lamp's light. A slight blue or green is another pen.
bool is_dull(const Colour& colour) {
  constexpr int most_tint = 28;
  constexpr int most_brown = 60;
  const auto [least, most] = std::ranges::minmax(colour);
  const bool brown = colour[0] == most && 4 * (colour[1] - colour[2]) >= most - least;
  return most - least <= (brown ? most_brown : most_tint);
}

bool is_darker_than_ground(const ColourMark& mark) {
  return brightness(mark.colour) <= brightness(mark.ground);
}

// The median brightness of the dull ink that might be black print out of focus, or 0 if there is none.
int print_brightness(const std::vector<ColourMark>& marks) {
  constexpr int palest_print = 144;
  std::array<std::int64_t, palest_print> areas{};
  std::int64_t total = 0;
  for (const ColourMark& mark : marks) {
    const int level = brightness(mark.colour);
    if (level >= palest_print || !is_dull(mark.colour) || !is_darker_than_ground(mark)) continue;
    areas.at(level) += mark.area;
    total += mark.area;
  }
  int level = 0;
  for (std::int64_t passed = areas[0]; 2 * passed < total;) passed += areas.at(++level);
  return level;
}

bool is_black_print(const ColourMark& mark, int print) {
  struct Limit {
    int on_any_page;
    int above_print;
  };
  // Blur makes thin black strokes grey, but a solid grey heading was printed so.
  constexpr Limit thin{100, 56};
  constexpr Limit solid{56, 32};
  const Limit& limit = mark.solid ? solid : thin;
  return is_dull(mark.colour) && is_darker_than_ground(mark) &&
         brightness(mark.colour) <= std::max(limit.on_any_page, print + limit.above_print);
}

// Letters that are left out of a band are the paper, into which blur has mixed some of the band.
bool is_white_print(const ColourMark& mark) {
  return !is_darker_than_ground(mark) && is_diluted(mark.colour, white, mark.ground);
}

// All channels move alike, so that the slight tint of pale ink does not grow.
Colour legible_colour(const ColourMark& mark) {
  const int lacking = std::max(least_ink_contrast - contrast_of(mark.colour, mark.ground), 0);
  const int shift = is_darker_than_ground(mark) ? -lacking : lacking;
  Colour stronger{};
  for (std::size_t c = 0; c < 3; ++c) stronger[c] = std::clamp(mark.colour[c] + shift, 0, 255);
  return stronger;
}

// For a mark that gets no ink of its own. Black or white is always visible.
PaletteInk& closest_visible(std::vector<PaletteInk>& inks, const Colour& colour, const Colour& ground) {
  return *std::ranges::min_element(inks, {}, [&](const PaletteInk& ink) {
    return std::tuple(contrast_of(ink.colour, ground) < least_ink_contrast / 2,
                      !is_diluted(colour, ink.colour, ground), colour_distance(colour, ink.colour));
  });
}

// Specks and colour fringes are too small to have a colour that can be trusted. A vivid dot has one.
bool deserves_own_ink(const ColourMark& mark, int letter) {
  constexpr int vivid_tint = 96;
  constexpr int dots_per_letter = 10;
  const auto [least, most] = std::ranges::minmax(mark.colour);
  return mark.area >= (most - least >= vivid_tint ? letter / dots_per_letter : letter);
}

}  // namespace

std::vector<PaletteInk> choose_palette(std::vector<ColourMark> marks, double dpi) {
  std::ranges::stable_sort(marks, std::greater{}, &ColourMark::area);
  const int print = print_brightness(marks);
  std::vector<PaletteInk> inks{{black}, {white}};
  const auto ink_for = [&](const ColourMark& mark) -> PaletteInk& {
    if (is_black_print(mark, print)) return inks[0];
    if (is_white_print(mark)) return inks[1];
    const Colour colour = legible_colour(mark);
    PaletteInk& nearest = *std::ranges::min_element(
        inks, {}, [&](const PaletteInk& ink) { return colour_distance(colour, ink.colour); });
    const bool stands_out = contrast_of(colour, mark.ground) > 2 * one_ink_distance;
    if (stands_out && colour_distance(colour, nearest.colour) <= one_ink_distance) return nearest;
    if (stands_out && inks.size() < most_inks && deserves_own_ink(mark, letter_area(dpi)))
      return inks.emplace_back(PaletteInk{colour});
    return closest_visible(inks, colour, mark.ground);
  };
  for (const ColourMark& mark : marks) {
    std::vector<Point>& blocks = ink_for(mark).blocks;
    blocks.insert(blocks.end(), mark.blocks.begin(), mark.blocks.end());
  }
  std::erase_if(inks, [](const PaletteInk& ink) { return ink.blocks.empty(); });
  return inks;
}

}  // namespace pixkiln::page
