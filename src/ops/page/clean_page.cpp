#include "ops/page/clean_page.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/resolution.hpp"
#include "base/text.hpp"
#include "graph/declaration.hpp"
#include "ops/page/ink.hpp"
#include "ops/page/paper.hpp"
#include "ops/page/skew.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln {
namespace page {
namespace {

// The strokes of body text are about this part of an inch wide.
constexpr double strokes_per_inch = 75;
// Leaves room above the paper to see its noise in.
constexpr double working_white = 224;

std::optional<Resolution> plausible_resolution(const Image& image) {
  const auto& tag = image.metadata().resolution;
  return tag && is_plausible(*tag, image.shape()) ? tag : std::nullopt;
}

// Strokes tell it roughly, and a sheet of just the size of A4 or Letter exactly.
double usual_dpi_for(double stroke, const Shape& shape) {
  const auto is_sheet = [&](double dpi, double narrow, double wide) {
    return std::abs(std::min(shape.width, shape.height) / dpi - narrow) < 0.1 &&
           std::abs(std::max(shape.width, shape.height) / dpi - wide) < 0.1;
  };
  const auto distance = [&](double dpi) {
    const bool fits = is_sheet(dpi, 8.27, 11.69) || is_sheet(dpi, 8.5, 11);
    return std::abs(std::log(dpi / (stroke * strokes_per_inch))) - (fits ? 0.7 : 0);
  };
  constexpr std::array<double, 7> usual{100, 150, 200, 300, 400, 600, 1200};
  return *std::ranges::min_element(usual, {}, distance);
}

// A fax has half as many rows to the inch as columns, and OCR would see squat letters.
Image with_square_pixels(const Image& page) {
  const auto& tag = page.metadata().resolution;
  if (!tag || std::abs(std::log(tag->x / tag->y)) < 0.05) return page;
  const double dpi = std::max(tag->x, tag->y);
  return resize(page, {static_cast<int>(std::lround(page.width() * dpi / tag->x)),
                       static_cast<int>(std::lround(page.height() * dpi / tag->y)), Filter::bicubic})
      .with_metadata({Resolution{dpi, dpi}});
}

int mark_size(double stroke) {
  return static_cast<int>(4.5 * stroke);
}

// A page as dark ink on even paper, and what is known of its ink.
struct FlatPage {
  /// Empty for a page that was bits, and so is even already.
  std::optional<Paper> paper;
  Image image;
  Levels levels;
  Survey survey;
  double stroke = 0;
};

FlatPage measured(const std::optional<Paper>& paper, const Image& flat, const Levels& levels,
                  double expected_stroke) {
  Survey found = survey(flat, levels);
  found.stroke = stroke_without_specks(found);
  return {paper, flat, levels, found, std::clamp(found.stroke.value_or(expected_stroke), 1.0, 64.0)};
}

FlatPage measure_flat(const Paper& paper, int smoothing, double expected_stroke) {
  const Image flat = paper.divide(working_white, smoothing);
  return measured(paper, flat, find_levels(flat), expected_stroke);
}

FlatPage flat_page(const Image& grey, bool was_bits) {
  const auto& resolution = grey.metadata().resolution;
  double stroke = std::max(resolution.value_or(Resolution{300}).x / strokes_per_inch, 4.0);
  const Cells cells(grey, mark_size(stroke));
  const bool inverted = has_light_ink(cells);
  if (was_bits) return measured(std::nullopt, inverted ? ~grey : grey, {}, stroke);
  FlatPage page = measure_flat(Paper(inverted ? Cells(grey, mark_size(stroke), true) : cells), 2, stroke);
  // Strokes that are too wide for the window come out hollow, and so seem narrower than they are.
  for (int tries = 0; tries < 3 && page.stroke > 1.3 * stroke; ++tries) {
    stroke = page.stroke;
    page = measure_flat(Paper({grey, mark_size(stroke), inverted}), 2, stroke);
  }
  // Smoothing only harms a page without noise, and thin strokes bear less of it.
  const int smoothing = page.levels.grain == 1 ? 0 : page.stroke < 3.2 ? 1 : 2;
  return smoothing == 2 ? page : measure_flat(*page.paper, smoothing, stroke);
}

// A smaller tilt harms OCR less than resampling would, which leaves steps in the outline of bits.
double turn_for(const Skew& skew, Sample type) {
  const double degrees = skew.degrees.value_or(0);
  return std::abs(degrees) < (type == Sample::bit ? 0.25 : 0.1) ? 0 : degrees;
}

Image straightened(const Image& image, double turn, double background = 1) {
  return turn == 0 ? image : rotate(image, {.degrees = turn, .background = background});
}

Image automatic_ink(const FlatPage& page, double turn, double dpi) {
  const Image straight = straightened(page.image, turn, page.levels.paper / 255.0);
  // Headlines and bars must not make a full stop look like a speck.
  const double stroke = std::min(page.stroke, std::max(dpi, 300.0) / strokes_per_inch * 2);
  if (page.paper) return find_ink(straight, page.levels, page.survey.steepness, stroke);
  return without_specks(turn == 0 ? page.survey.bits : survey(straight, {}).bits, stroke);
}

Image whitened(const FlatPage& page, double turn) {
  if (!page.paper) return straightened(page.image, turn);
  const double darkest_paper =
      std::max(page.levels.paper - 2.5 * (page.levels.grain - 1) - 1, working_white / 2);
  return straightened(page.paper->divide(255 * working_white / darkest_paper), turn);
}

Image tesseract_ink(const Image& image, Binarization threshold, double dpi) {
  if (threshold == Binarization::otsu || image.type() == Sample::bit) return otsu(image);
  const auto window =
      std::min(std::max(7, static_cast<int>(0.33 * dpi)), std::min(image.width(), image.height()) - 3);
  return sauvola(image, {.radius = std::clamp(window / 2, 2, 8000)});
}

}  // namespace

}  // namespace page

CleanPage clean_page(const Image& image, const PageOptions& options) {
  page::check_options(options);
  const bool automatic = options.threshold == Binarization::automatic;
  const bool bits = image.type() == Sample::bit;
  const bool straighten = options.deskew.value_or(automatic);
  const Image opaque = bits ? image : eight_bit(over_white(image));
  PageFacts facts{options.dpi ? Resolution{*options.dpi, *options.dpi} : image.metadata().resolution};
  if (options.threshold == Binarization::otsu && !straighten && !options.remove_lines)
    return {otsu(opaque).with_metadata({facts.resolution}), facts};

  Image grey = page::in_grey(image).with_metadata(
      {options.dpi ? facts.resolution : page::plausible_resolution(image)});
  if (automatic) grey = page::with_square_pixels(grey);
  const page::FlatPage flat = page::flat_page(grey, bits);
  facts.resolution_assumed = !grey.metadata().resolution;
  const double assumed = flat.survey.stroke ? page::usual_dpi_for(flat.stroke, grey.shape()) : 300;
  facts.resolution = grey.metadata().resolution.value_or(Resolution{assumed, assumed});
  if (straighten) facts.skew = page::skew_of_bits(flat.survey.bits);
  const double turn = page::turn_for(facts.skew.value_or(Skew{}), image.type());

  const auto ink = [&] {
    const Image found =
        automatic
            ? page::automatic_ink(flat, turn, facts.resolution->x)
            : page::straightened(page::tesseract_ink(opaque, options.threshold, facts.resolution->x), turn);
    return found.with_metadata({facts.resolution});
  };
  if (!options.keep_grey) return {options.remove_lines ? remove_lines(ink()) : ink(), facts};
  Image kept = page::whitened(flat, turn);
  if (options.remove_lines) {
    const Image all = ink();
    const Image text = remove_lines(all);
    kept = select(subtract(dilate(subtract(all, text), {5, 5}), text), 255, kept);
  }
  return {kept.with_metadata({facts.resolution}), facts};
}

Skew find_skew(const Image& image) {
  if (image.type() == Sample::bit) return page::skew_of_bits(image);
  const Image grey = page::in_grey(image).with_metadata({page::plausible_resolution(image)});
  return page::skew_of_bits(page::flat_page(grey, false).survey.bits);
}

PIXKILN_OPERATION(deskew, NoOptions) {
  declare.help("Straighten a page that is tilted by up to 15 degrees.");
  declare.input("image", {Sample::bit, Sample::u8, Sample::u16, Sample::f32});
  declare.example("");
  declare.calls(deskew);
}

Image deskew(const Image& image) {
  deskew_declaration().check(image, {});
  return graph::make_later("deskew", image.shape(), {image}, [](const std::vector<Image>& inputs) {
    return page::straightened(inputs[0], page::turn_for(find_skew(inputs[0]), inputs[0].type()));
  });
}

}  // namespace pixkiln
