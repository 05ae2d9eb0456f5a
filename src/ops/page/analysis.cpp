#include "ops/page/analysis.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "base/resolution.hpp"
#include "graph/node.hpp"
#include "ops/page/model.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/components.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"
#include "pixkiln/threshold.hpp"

namespace pixkiln::page {
namespace {

// The strokes of body text are about this part of an inch wide.
constexpr double strokes_per_inch = 75;
constexpr double usual_dpi = 300;

// Scanners and programs store 8 to 12 bits in the low ones of 16, of which the high byte shows little or
// nothing.
Image in_high_bits(const Image& wide) {
  constexpr int most_low_bits = 12;
  const auto brightest = static_cast<std::uint64_t>(std::ranges::max(max(wide)));
  const auto used = static_cast<int>(std::bit_width(brightest));
  if (used > most_low_bits) return wide;
  return convert(wide, {.to = Sample::u16, .scale = std::exp2(16 - std::max(used, 8))});
}

bool is_a4_or_letter(const Shape& shape, double dpi) {
  const auto is_sheet = [&](double narrow, double wide) {
    return std::abs(std::min(shape.width, shape.height) / dpi - narrow) < 0.1 &&
           std::abs(std::max(shape.width, shape.height) / dpi - wide) < 0.1;
  };
  return is_sheet(8.27, 11.69) || is_sheet(8.5, 11);
}

// Strokes tell it roughly, and a sheet of just the size of A4 or Letter exactly.
double usual_dpi_for(double stroke, const Shape& shape) {
  // Such a size outweighs strokes that are twice as wide or as thin as usual.
  constexpr double sheet_bonus = 0.7;
  // A heavy threshold thickens strokes. That is likelier than a fine scan of less than a paperback's height.
  constexpr double paperback_inches = 8;
  constexpr double scrap_penalty = 0.55;
  const auto distance = [&](double dpi) {
    const bool is_scrap = dpi > usual_dpi && std::max(shape.width, shape.height) < paperback_inches * dpi;
    return std::abs(std::log(dpi / (stroke * strokes_per_inch))) -
           (is_a4_or_letter(shape, dpi) ? sheet_bonus : 0) + (is_scrap ? scrap_penalty : 0);
  };
  constexpr std::array<double, 7> usual{100, 150, 200, 300, 400, 600, 1200};
  return *std::ranges::min_element(usual, {}, distance);
}

int reduction_for(const Image& page) {
  // The model knows pages up to this resolution. It loses nothing at half of that, and is four times as fast.
  constexpr double finest_known = 600;
  // A smaller page is quick anyway, and may have small letters under a wrong resolution.
  constexpr double least_reduced_pixels = 3e6;
  double dpi = page.metadata().resolution.value_or(Resolution{}).x;
  for (const double fine : {finest_known, 2 * finest_known}) {
    if (dpi == 0 && is_a4_or_letter(page.shape(), fine)) dpi = fine;
  }
  const double by_size = std::sqrt(1.0 * page.width() * page.height() / least_reduced_pixels);
  const double wanted = std::min(std::round(dpi / usual_dpi), by_size);
  return static_cast<int>(std::max({wanted, std::min(dpi / finest_known, 2 * by_size), 1.0}));
}

void settle_resolution(Analysis& found) {
  const auto& stated = found.page.metadata().resolution;
  const double estimate = found.stroke > 0 ? usual_dpi_for(found.stroke, found.page.shape()) : usual_dpi;
  found.dpi = stated ? stated->x : estimate;
  // Headlines and bars must not make a full stop look like a speck.
  const double widest = std::max(found.dpi, usual_dpi) / strokes_per_inch * (found.is_bilevel ? 2 : 1);
  found.stroke = std::clamp(found.stroke > 0 ? found.stroke : found.dpi / strokes_per_inch, 1.0, widest);
}

// By a histogram of its greys.
bool has_only_black_and_white(const Download& counts) {
  const auto* by_value = counts.pixels().row<std::int32_t>(0);
  return std::all_of(by_value + 1, by_value + 255, [](int count) { return count == 0; });
}

Analysis analyse_bilevel(const Image& page, Despeckle despeckle) {
  // Thinner strokes may only seem so, for the specks among them.
  constexpr int thin = 3;
  const Strictness strictness = strictness_of(despeckle);
  Image odds = ~grey(page);
  Survey survey(count_ink(odds, strictness));
  if (survey.is_mostly_ink()) {
    odds = grey(page);
    survey = Survey(count_ink(odds, strictness));
  }
  std::optional<double> stroke = survey.stroke();
  if (stroke.value_or(thin) < thin) {
    const Image larger_marks = filter_components(survey.bits(), {.min_area = thin});
    stroke = Survey(count_ink(~eight_bit(larger_marks), strictness)).stroke();
  }
  Grounds paper{{survey.cells().width, survey.cells().height, Ground::paper}};
  Analysis found{page, 1, page, odds, true, std::move(survey), 0, stroke.value_or(0), std::move(paper)};
  settle_resolution(found);
  return found;
}

// Starts all its work on the device before it waits for any.
Analysis analyse_by_model(const Image& page, const AnalysisOptions& options) {
  const int reduction = reduction_for(page);
  const Image reduced = reduction == 1
                            ? page
                            : resize(page, {divide_up(page.width(), reduction),
                                            divide_up(page.height(), reduction), Filter::bilinear});
  const Verdict verdict = judge(reduced);
  const Download ground(verdict.ground);
  const CountedInk counted = count_ink(verdict.ink, strictness_of(options.despeckle));
  const auto search = options.expects_skew ? std::optional(SkewSearch(counted.bits)) : std::nullopt;
  Survey survey(counted);
  const double stroke = survey.stroke().value_or(0) * reduction;
  Analysis found{page, reduction, reduced,  verdict.ink, false, std::move(survey),
                 0,    stroke,    {{0, 0}}, search};
  settle_resolution(found);
  found.grounds = find_grounds(CellMap<GroundOdds>(ground), found.dpi / found.cell_pixels());
  return found;
}

}  // namespace

Skew Analysis::skew() const {
  // A horizon or a row of windows stands out less than lines of text do.
  constexpr double least_confidence_in_a_photo = 4;
  const Skew found = (skew_search ? *skew_search : SkewSearch(survey.bits())).finish();
  if (found.confidence < least_confidence_in_a_photo && grounds.may_be_photo())
    return {std::nullopt, found.confidence};
  return found;
}

int Analysis::cell_pixels() const {
  return cell_side * reduction;
}

double Analysis::letter_area() const {
  // An `r` or a `1` of small print, in square inches.
  constexpr double small_letter = 1.0 / 1200;
  constexpr double least_pixels = 16;
  return std::max(small_letter * dpi * dpi / (reduction * reduction), least_pixels);
}

Image as_page(const Image& image) {
  const Image opaque = over_white(image);
  const auto& tag = image.metadata().resolution;
  return eight_bit(image.type() == Sample::u16 ? in_high_bits(opaque) : opaque)
      .with_metadata({tag && is_plausible(*tag, image.shape()) ? tag : std::nullopt});
}

Analysis analyse(const Image& page, const AnalysisOptions& options) {
  if (options.was_bits) return analyse_bilevel(page, options.despeckle);
  // One row tells most pages, and saves a pass over them.
  const Download middle_row(histogram(grey(crop(page, {0, page.height() / 2, 0, 1}))));
  // A GPU had better judge a rare page in vain than wait for that row on every page.
  std::optional<Analysis> judged;
  if (!graph::spans_for(graph::device_of(page), 1).on_cpu()) judged = analyse_by_model(page, options);
  if (has_only_black_and_white(middle_row) && has_only_black_and_white(Download(histogram(grey(page)))))
    return analyse_bilevel(page, options.despeckle);
  return judged ? std::move(*judged) : analyse_by_model(page, options);
}

}  // namespace pixkiln::page
