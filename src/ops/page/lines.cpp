// The rules of tables and forms.
#include "graph/declaration.hpp"
#include "ops/binary/masks.hpp"
#include "ops/binary/words.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/components.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/page.hpp"

namespace pixkiln {
namespace {

using binary::combine;
using binary::Logic;

// Tesseract's smallest brick would be empty below this.
constexpr int least_line_dpi = 60;
constexpr int most_line_dpi = 100000;

void takes_ruled_page(graph::Declaration<LineOptions>& declare) {
  declare.input("image", {Sample::bit});
  declare.number("dpi", &LineOptions::dpi, "0 is the image's resolution, or else 300", 0, most_line_dpi);
}

// Any other bytes stay as they are, to be refused: a grey page would count as all ink. Waits for the device.
Image bits_of_comparison(const Image& image) {
  if (image.type() != Sample::u8 || image.channels() != 1 || sum((image > 0) & (image < 255))[0] > 0)
    return image;
  return binary::as_bits("lines", image);
}

struct RuleSizes {
  int thickness;
  int length;
};

RuleSizes rule_sizes(const Image& image, const LineOptions& options) {
  const double given =
      options.dpi != 0 ? options.dpi : image.metadata().resolution.value_or(Resolution{300}).x + 0.5;
  const auto dpi = static_cast<int>(std::clamp<double>(given, least_line_dpi, most_line_dpi));
  return {dpi / 20, dpi / 4};
}

Image without_solids(const Image& bits, const RuleSizes& sizes) {
  return combine(bits, Logic::only_first, open(bits, {sizes.thickness, sizes.thickness}));
}

// A brick with its `length` along the rule.
Brick along_rule(bool upright, int length, int across = 1) {
  return upright ? Brick{across, length} : Brick{length, across};
}

Image tesseract_mask(const Image& image, const LineOptions& options, bool upright) {
  const RuleSizes sizes = rule_sizes(image, options);
  const Image closed = close(image, {sizes.thickness / 3, sizes.thickness / 3});
  return open(without_solids(closed, sizes), along_rule(upright, sizes.length));
}

// What to keep of the ink in the rules of one direction. `rest` lies clear of all rules and their fringes.
Image crossing_strokes(const Image& rules, const Image& rest, const RuleSizes& sizes, bool upright) {
  const Image touching = combine(rest, Logic::both, dilate(rules, along_rule(upright, 1, 5)));
  const Image in_fringe = combine(dilate(touching, along_rule(upright, 1, 3)), Logic::only_first, rules);
  // A slanted stroke meets itself only when widened, and is then cut back to where its two ends lie.
  const Brick slant = along_rule(upright, sizes.thickness / 2);
  const Image met = close_safe(dilate(touching, slant), along_rule(upright, 1, sizes.thickness + 2));
  const Image bridges = combine(
      met, Logic::both, close_safe(dilate(touching, along_rule(upright, 1, 2 * sizes.thickness)), slant));
  return combine(in_fringe, Logic::either, bridges);
}

}  // namespace

PIXKILN_OPERATION(horizontal_lines, LineOptions) {
  declare.help("Of bits or a comparison: Tesseract's mask of level lines.");
  takes_ruled_page(declare);
  declare.example("dpi=100");
  declare.calls(horizontal_lines);
}

Image horizontal_lines(const Image& image, const LineOptions& options) {
  const Image bits = bits_of_comparison(image);
  horizontal_lines_declaration().check(bits, options);
  return tesseract_mask(bits, options, false);
}

PIXKILN_OPERATION(vertical_lines, LineOptions) {
  declare.help("Of bits or a comparison: Tesseract's mask of upright lines.");
  takes_ruled_page(declare);
  declare.example("dpi=100");
  declare.calls(vertical_lines);
}

Image vertical_lines(const Image& image, const LineOptions& options) {
  const Image bits = bits_of_comparison(image);
  vertical_lines_declaration().check(bits, options);
  return tesseract_mask(bits, options, true);
}

PIXKILN_OPERATION(remove_lines, LineOptions) {
  declare.help("Of bits or a comparison: take out rules, and keep the strokes that cross them.");
  takes_ruled_page(declare);
  declare.example("dpi=100");
  declare.calls(remove_lines);
}

// Tesseract's masks will not do here: their closing joins bold letters into lines, and those that sit on a
// rule into its mask.
Image remove_lines(const Image& image, const LineOptions& options) {
  const Image bits = bits_of_comparison(image);
  remove_lines_declaration().check(bits, options);
  const RuleSizes sizes = rule_sizes(bits, options);
  const Image thin = without_solids(bits, sizes);
  const auto runs = [&](bool upright, int length) {
    return open(close_safe(thin, along_rule(upright, 2)), along_rule(upright, length));
  };
  const Image level_runs = runs(false, sizes.length);
  const Image upright_runs = runs(true, sizes.length);
  // The stems of a headline are as long as the short rules, but meet no long one.
  const Image long_runs = combine(open(level_runs, along_rule(false, 2 * sizes.length)), Logic::either,
                                  open(upright_runs, along_rule(true, 2 * sizes.length)));
  const Image rules = seed_fill(long_runs, combine(level_runs, Logic::either, upright_runs));
  // A scanned rule has a ragged fringe.
  const Image rest = combine(bits, Logic::only_first, dilate(rules));
  const Image crossing =
      combine(crossing_strokes(combine(level_runs, Logic::both, rules), rest, sizes, false), Logic::either,
              crossing_strokes(combine(upright_runs, Logic::both, rules), rest, sizes, true));
  return combine(rest, Logic::either, combine(bits, Logic::both, crossing));
}

}  // namespace pixkiln
