#include "ops/page/clean_page.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/syntax.hpp"
#include "graph/declaration.hpp"
#include "ops/binary/forest.hpp"
#include "ops/page/framing.hpp"
#include "ops/page/geometry/layout.hpp"
#include "ops/page/geometry/marks.hpp"
#include "ops/page/rendering.hpp"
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

// A fax has half as many rows to the inch as columns, and OCR would see squat letters.
Image with_square_pixels(const Image& page) {
  const auto& tag = page.metadata().resolution;
  if (!tag || std::abs(std::log(tag->x / tag->y)) < 0.05) return page;
  const double dpi = std::max(tag->x, tag->y);
  return resize(page, {static_cast<int>(std::lround(page.width() * dpi / tag->x)),
                       static_cast<int>(std::lround(page.height() * dpi / tag->y)), Filter::bicubic})
      .with_metadata({Resolution{dpi, dpi}});
}

Image straightened(const Image& image, double turn) {
  return turn == 0 ? image : rotate(image, {.degrees = turn});
}

// From these odds on, a pixel belongs to a mark.
int least_odds_of_ink(const Analysis& found, const Framing& framing, const Strictness& strictness) {
  // Hairlines wear thin at even odds if the scan is coarse or the odds were resampled, and Tesseract then
  // takes `e` for `c`, and `7` for `/`. At lower odds than these, gaps close and it misreads more again.
  constexpr std::uint8_t hairline_odds = 123;
  constexpr double coarse_dpi = 180;
  // Wider strokes belie the stated resolution.
  constexpr double thin_stroke = 3;
  const bool is_coarse = found.dpi < coarse_dpi && found.stroke < thin_stroke;
  const bool is_resampled = found.reduction > 1 || framing.degrees != 0 || framing.mesh;
  if (found.is_bilevel || !(is_coarse || is_resampled)) return strictness.ink;
  return std::min(strictness.ink, hairline_odds);
}

Image without_specks(const Image& odds, const Analysis& found, const Framing& framing, Despeckle despeckle) {
  const Strictness strictness = strictness_of(despeckle);
  const int ink = least_odds_of_ink(found, framing, strictness);
  // Framed for each threshold, so that the two fuse. Storing the framed odds doubles a long batch's memory.
  const auto framed = [&] { return framing.applied_to(odds, 0); };
  const auto from = [&](int least) { return threshold(framed(), {least - 1, Ink::bright}); };
  const bool are_surveyed = framed().node() == found.odds.node() && ink == strictness.ink;
  const Image marks = are_surveyed ? found.survey.bits() : from(ink);
  const SizeFilter large{static_cast<int>(std::ceil(strictness.least_area * found.stroke * found.stroke))};
  if (strictness.sure > ink) return binary::pick_components(from(strictness.sure), marks, large);
  return large.min_area > 1 ? filter_components(marks, large) : marks;
}

int count_dropped_marks(const Analysis& found, const Framing& framing) {
  const CellMap<Ground>& kinds = found.grounds.kinds;
  // The model is also in doubt about the rim of a band, and about its empty end.
  const auto may_bear_writing = [&](Point at) {
    return (kinds[at] == Ground::paper || (kinds[at] == Ground::tint && found.grounds.written[at] != 0)) &&
           !any_cell(kinds.around(at), [&](Point near) { return kinds[near] != kinds[at]; });
  };
  return static_cast<int>(
      std::ranges::count_if(found.survey.doubtful_marks(found.letter_area()), [&](const Region& mark) {
        return framing.shows(mark.cells[0]) && mark.total(may_bear_writing) > mark.size() / 2;
      }));
}

// A picture may be the desk, or lie on the other half of a spread.
bool shows_more_than_paper(const Analysis& found, const Framing& framing) {
  // Less is the rim of such a one.
  constexpr double least_share = 0.03;
  if (!framing.hidden) return true;
  double shown = 0;
  double covered = 0;
  for_each_cell(found.grounds.kinds.area(), [&](Point at) {
    if (!framing.shows(at)) return;
    ++shown;
    const Ground kind = found.grounds.kinds[at];
    covered += kind == Ground::picture || kind == Ground::tint ? 1 : 0;
  });
  return covered >= least_share * shown;
}

// As in a scan of 75 dpi, whose letters a person can read only by their greys.
bool has_print_too_small_for_bits(const Analysis& found) {
  // On a larger page, so many small marks are dust or a printer's screen.
  constexpr int longest_side = 1000;
  constexpr std::size_t letters_in_a_few_lines = 100;
  // In pixels. Nine letters in ten are narrower or lower than this.
  constexpr double legible_side = 8;
  if (found.is_bilevel || std::max(found.page.width(), found.page.height()) > longest_side) return false;
  std::vector<double> sides;
  for (const Mark& mark : find_marks(found)) {
    if (mark.ground != Ground::picture) sides.push_back(mark.box.shorter_side());
  }
  return sides.size() >= letters_in_a_few_lines && quantile(std::move(sides), 0.9) < legible_side;
}

// What remove_lines() takes from the ink becomes white in the page.
Image without_rules(const Image& page, const Image& ink, const Image& text) {
  // A rule's blurred rim goes with it.
  constexpr Brick rim{5, 5};
  return select(subtract(dilate(subtract(ink, text), rim), text), 255, page);
}

RenderedPage render(const Analysis& found, Rendering& rendering, const Framing& framing,
                    const PageOptions& options, PageFacts facts, bool was_bits) {
  const Metadata metadata{facts.resolution};
  const bool colour = keeps_colour(options) && !was_bits;
  const Image ink =
      without_specks(rendering.odds(), found, framing, options.despeckle).with_metadata(metadata);
  const Image text = options.remove_lines ? remove_lines(ink) : ink;
  if (!colour && !options.keep_grey) {
    facts.picture_lost = shows_more_than_paper(found, framing) && rendering.needs_colour();
    facts.marks_dropped = count_dropped_marks(found, framing);
    return {{text, facts}};
  }
  Image kept = framing.applied_to(colour ? rendering.colour() : rendering.grey(), 1);
  const auto bits_of = [&](std::initializer_list<Ground> kinds) {
    return threshold(framing.applied_to(rendering.mask_of(kinds), 0), {0, Ink::bright});
  };
  if (options.remove_lines) {
    const Image guarded = colour ? bits_of({Ground::tint, Ground::picture}) : bits_of({Ground::picture});
    kept = select(guarded, kept, without_rules(kept, ink, text));
  }
  RenderedPage rendered{{kept.with_metadata(metadata), facts}};
  if (colour && has_print_too_small_for_bits(found)) {
    const Image all = bits_of({Ground::paper, Ground::tint, Ground::picture, Ground::outside});
    rendered.parts = {text, all, all};
  } else if (colour) {
    rendered.parts = {text, bits_of({Ground::tint, Ground::picture}), bits_of({Ground::picture})};
  }
  return rendered;
}

Image tesseract_ink(const Image& image, Binarization threshold, double dpi) {
  if (threshold == Binarization::otsu || image.type() == Sample::bit) return otsu(image);
  const auto window =
      std::min(std::max(7, static_cast<int>(0.33 * dpi)), std::min(image.width(), image.height()) - 3);
  return sauvola(image, {.radius = std::clamp(window / 2, 2, 8000)});
}

RenderedPage render_as_tesseract(const Image& image, const std::optional<Framing>& framing, double turn,
                                 const PageOptions& options, const PageFacts& facts) {
  const Image opaque = image.type() == Sample::bit ? image : eight_bit(over_white(image));
  const Image unmoved = tesseract_ink(opaque, options.threshold, facts.resolution->x);
  const Image moved =
      framing ? threshold(framing->applied_to(eight_bit(unmoved), 1), {127}) : straightened(unmoved, turn);
  const Image ink = moved.with_metadata({facts.resolution});
  return {{options.remove_lines ? remove_lines(ink) : ink, facts}};
}

}  // namespace

std::vector<RenderedPage> render_pages(const Image& image, const PageOptions& options) {
  check_options(options);
  const bool automatic = options.threshold == Binarization::automatic;
  const bool bits = image.type() == Sample::bit;
  const bool straighten = straightens(options);
  const bool has_geometry = wants_geometry(options);
  PageFacts facts{options.dpi ? Resolution{*options.dpi, *options.dpi} : image.metadata().resolution};
  if (options.threshold == Binarization::otsu && !straighten && !has_geometry && !options.remove_lines)
    return {{{otsu(bits ? image : eight_bit(over_white(image))).with_metadata({facts.resolution}), facts}}};

  Image page = as_page(image);
  if (options.dpi) page = page.with_metadata({facts.resolution});
  if (automatic) page = with_square_pixels(page);
  facts.resolution = page.metadata().resolution;
  facts.resolution_assumed = !facts.resolution;
  std::optional<Analysis> found;
  if (automatic || straighten || has_geometry || facts.resolution_assumed)
    found = analyse(page, {bits, options.despeckle, straighten && !has_geometry});
  if (facts.resolution_assumed) facts.resolution = {found->dpi, found->dpi};
  // A stroke of bold body text, which the model may have missed.
  constexpr double widest_mark_inches = 0.06;
  std::optional<Rendering> rendering;
  if (automatic) rendering.emplace(*found, static_cast<int>(widest_mark_inches * found->dpi));

  std::vector placed{PlacedPage{{}, facts}};
  if (has_geometry) placed = lay_out(*found, options, facts);
  std::vector<RenderedPage> pages;
  for (auto& [framing, own] : placed) {
    if (straighten && !framing) own.skew = found->skew();
    const double turn = framing ? 0 : turn_for(own.skew.value_or(Skew{}), bits);
    RenderedPage& rendered = pages.emplace_back(
        automatic ? render(*found, *rendering, framing ? *framing : frame(*found, turn), options, own, bits)
                  : render_as_tesseract(image, framing, turn, options, own));
    if (rendered.parts)
      rendered.page.image =
          rendered.page.image.with_metadata({own.resolution, {}, image.metadata().icc_profile});
    rendered.dropped = own.blank;
    rendered.moved = framing || turn != 0;
  }
  return pages;
}

RenderedPage render_page(const Image& image, const PageOptions& options) {
  PageOptions for_one_page = options;
  for (const auto& [name, step] :
       {std::pair("split", &PageOptions::split), {"drop_blank", &PageOptions::drop_blank}}) {
    if ((options.*step).value_or(false)) {
      throw ArgumentError(
          fmt::format("clean_page gives exactly one page; call clean_pages for {}", spell_flag(name)));
    }
    for_one_page.*step = false;
  }
  return std::move(render_pages(image, for_one_page)[0]);
}

}  // namespace page

std::vector<CleanPage> clean_pages(const Image& image, const PageOptions& options) {
  std::vector<CleanPage> pages;
  for (page::RenderedPage& rendered : page::render_pages(image, options)) {
    if (!rendered.dropped) pages.push_back(std::move(rendered.page));
  }
  return pages;
}

CleanPage clean_page(const Image& image, const PageOptions& options) {
  return page::render_page(image, options).page;
}

Skew find_skew(const Image& image) {
  if (image.type() == Sample::bit) return page::SkewSearch(image).finish();
  return page::analyse(page::as_page(image), {.expects_skew = true}).skew();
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
    return page::straightened(inputs[0],
                              page::turn_for(find_skew(inputs[0]), inputs[0].type() == Sample::bit));
  });
}

}  // namespace pixkiln
