#include "ops/page/geometry/layout.hpp"

#include <numbers>

#include "ops/page/clean_page.hpp"
#include "ops/page/geometry/blank.hpp"
#include "ops/page/geometry/gutter.hpp"
#include "ops/page/geometry/leaf.hpp"
#include "ops/page/geometry/proportions.hpp"
#include "ops/page/geometry/sheet.hpp"
#include "ops/page/geometry/upright.hpp"

namespace pixkiln::page {
namespace {

// Also those that its border cuts.
Marks marks_on(const Leaf& leaf) {
  Marks kept = leaf.marks;
  std::erase_if(kept, [&](const Mark* mark) {
    return std::ranges::none_of(mark->extremes, [&](Place at) { return leaf.holds(at); });
  });
  return kept;
}

Leaf leaf_of(const Sheet& sheet, const Leaf& picture) {
  // In the thumbnail's pixels. The desk's colour bleeds so far into the sheet.
  constexpr double rim = 1.3;
  Leaf leaf = picture;
  Box bounds;
  for (const Place corner : sheet.corners) bounds.add(corner);
  if (sheet.borders.size() == 4) {
    leaf.frame = true_shape(sheet.corners, picture.frame);
    leaf.view = Perspective::onto(leaf.frame, sheet.corners).inverse();
  } else {
    // Without all four sides the perspective is not known, and is left to the lines of text.
    leaf.frame = {std::round(std::max(bounds.left, 0.0)), std::round(std::max(bounds.top, 0.0)),
                  std::round(std::min(bounds.right, picture.frame.right)),
                  std::round(std::min(bounds.bottom, picture.frame.bottom))};
  }
  const double scale = 1 / sheet.to_thumbnail.matrix[0] * sheet.to_thumbnail.matrix[8];
  leaf.depth_of = [sheet, scale](Place at) { return (sheet.depth_of(at) - rim) * scale; };
  leaf.marks = marks_on(leaf);
  return leaf;
}

Leaf half_of(const Leaf& spread, const Gutter& gutter, Half half) {
  Leaf leaf = spread;
  (half == Half::left ? leaf.frame.right : leaf.frame.left) =
      std::round((gutter.top.x + gutter.bottom.x) / 2);
  leaf.depth_of = [view = spread.view, outer = spread.depth_of, gutter, half](Place at) {
    const double inner = gutter.right_of(view(at)) * (half == Half::left ? -1 : 1);
    return outer ? std::min(inner, outer(at)) : inner;
  };
  leaf.marks = marks_on(leaf);
  return leaf;
}

void transform(Curves& curves, const Perspective& map) {
  for (Curve& curve : curves) {
    for (Place& at : curve.places) at = map(at);
    curve.start = map(curve.start);
    curve.end = map(curve.end);
  }
}

class Layout {
 public:
  Layout(const Analysis& found, const PageOptions& options, const PageFacts& facts)
      : found_(found), options_(options), facts_(facts), marks_(find_marks(found)) {
    leaf_.frame = {0, 0, 1.0 * found.page.width(), 1.0 * found.page.height()};
    for (const Mark& mark : marks_) leaf_.marks.push_back(&mark);
  }

  std::vector<PlacedPage> pages() {
    BothWays text(leaf_.marks, leaf_.view);
    if (is_photo(text.likelier())) return {left_alone()};
    if (wants(options_, &PageOptions::crop)) crop(text);
    turn(text);
    if (wants(options_, &PageOptions::split)) {
      const std::vector<Glyph> glyphs = seen_through(leaf_.view, leaf_.marks);
      const Gutter gutter = find_gutter(glyphs, text_, leaf_.frame, leaf_.view.inverse(), thumbnail());
      facts_.split = gutter.finding;
      if (gutter.finding == Finding::done) {
        const auto page = [&](Half half) {
          const Leaf leaf = half_of(leaf_, gutter, half);
          facts_.half = half;
          return placed(leaf, find_text(seen_through(leaf.view, leaf.marks)));
        };
        return {page(Half::left), page(Half::right)};
      }
    }
    return {placed(leaf_, text_)};
  }

 private:
  const Thumbnail& thumbnail() { return thumbnail_ ? *thumbnail_ : thumbnail_.emplace(found_); }

  // Its edges would pass for a fold, and its windows and leaves for words.
  [[nodiscard]] bool is_photo(const Text& text) const {
    constexpr std::size_t letters_in_a_phrase = 10;
    // Some of those line up by chance, above all specks.
    constexpr std::size_t least_letters = 3 * letters_in_a_phrase;
    constexpr double legible_height = 6;
    std::size_t letters = 0;
    for (const TextLine& line : text.lines) {
      const std::size_t count = line.letters.size();
      if (count >= letters_in_a_phrase && line.is_print() && line.bands[count / 2].height() >= legible_height)
        letters += count;
    }
    return found_.grounds.may_be_photo() && letters < least_letters;
  }

  [[nodiscard]] PlacedPage left_alone() const {
    PageFacts facts = facts_;
    const auto finding = [&](auto step) {
      return wants(options_, step) ? Finding::not_needed : Finding::not_asked;
    };
    facts.crop = finding(&PageOptions::crop);
    facts.upright = finding(&PageOptions::upright);
    facts.split = finding(&PageOptions::split);
    facts.dewarp = finding(&PageOptions::dewarp);
    facts.drop_blank = finding(&PageOptions::drop_blank);
    return {std::nullopt, facts};
  }

  void crop(BothWays& text) {
    const auto [finding, sheet] = find_sheet(found_, thumbnail(), text.likelier());
    facts_.crop = finding;
    if (!sheet) return;
    leaf_ = leaf_of(*sheet, leaf_);
    text = BothWays(leaf_.marks, leaf_.view);
    // A scanner's resolution holds for the sheet, and a camera's means nothing.
    const bool is_stated = options_.dpi || (!facts_.resolution_assumed && is_seen_squarely(sheet->corners));
    if (is_stated || sheet->borders.size() < 4) return;
    const double dpi = fitting_resolution(leaf_.frame, text.likelier().letter_height).value_or(found_.dpi);
    facts_.resolution = {dpi, dpi};
    facts_.resolution_assumed = true;
  }

  // The later steps see the text as it most likely stands, also where the result is not to be turned.
  void turn(BothWays& text) {
    const auto [quarters, is_sure] = find_upright(leaf_.marks, leaf_.view, text);
    if (wants(options_, &PageOptions::upright)) {
      facts_.upright = !is_sure ? Finding::unsure : quarters == 0 ? Finding::not_needed : Finding::done;
      facts_.turned = is_sure ? 90 * quarters : 0;
    }
    turns_back_ = facts_.turned == 0 ? -quarters : 0;
    const Perspective turning = Perspective::quarter_turns(quarters);
    leaf_.view = leaf_.view.then(turning);
    leaf_.frame = turning(leaf_.frame);
    text_ = quarters >= 2 ? find_text(seen_through(leaf_.view, leaf_.marks))
                          : std::move(quarters == 0 ? text.level : text.turned);
  }

  [[nodiscard]] PlacedPage placed(const Leaf& leaf, const Text& text) const {
    PageFacts facts = facts_;
    const std::vector<Glyph> glyphs = seen_through(leaf.view, leaf.marks);
    if (wants(options_, &PageOptions::drop_blank)) {
      facts.drop_blank =
          find_blank(found_, glyphs, leaf.frame, leaf.view, [&](Place at) { return leaf.holds(at); });
      facts.blank = facts.drop_blank == Finding::done;
    }
    if (facts.upright == Finding::unsure && (facts.blank || glyphs.empty()))
      facts.upright = Finding::not_needed;

    // About a letter's height, on a page that has only rules.
    constexpr double steps_across = 80;
    const double height =
        text.lines.empty() ? std::max(leaf.frame.shorter_side() / steps_across, 4.0) : text.letter_height;
    BendEvidence evidence{baselines_of(text), rules_of(glyphs, leaf.view, height, leaf.frame.width() / 4),
                          height, leaf.frame, found_.is_bilevel};
    const Skew skew = skew_of(evidence);
    Straightening straightening{
        Perspective::rotation(skew.degrees.value_or(0) * std::numbers::pi / 180, leaf.frame.centre()),
        {},
        turns_back_};
    if (wants(options_, &PageOptions::dewarp)) {
      transform(evidence.baselines, straightening.levelling);
      transform(evidence.rules, straightening.levelling);
      Bend bend = find_bend(evidence);
      facts.dewarp = bend.finding;
      facts.bend = bend.pixels;
      straightening.flattening = std::move(bend.flattening);
    }
    const std::array steps{facts.crop, facts.upright, facts.split, facts.dewarp};
    if (std::ranges::count(steps, Finding::done) == 0) return {std::nullopt, facts};
    if (straightens(options_)) facts.skew = skew;
    if (!straightening.flattening && (!facts.skew || turn_for(skew, found_.is_bilevel) == 0))
      straightening.levelling = {};
    return {frame(found_, leaf, straightening), facts};
  }

  // As find_skew() does, it compares how well the lines fit that angle with how well they fit another.
  static Skew skew_of(const BendEvidence& evidence) {
    constexpr double another_slope = 0.1;
    // In letters' heights. A few words hardly tell an angle, and a page is more likely straight than not.
    constexpr double shortest_line = 10;
    constexpr std::size_t many_words = 10;
    Curves curves = evidence.baselines;
    const auto is_long = [&](const Curve& curve) {
      return curve.end.x - curve.start.x >= shortest_line * evidence.letter_height;
    };
    if (std::ranges::none_of(curves, is_long))
      curves.insert(curves.end(), evidence.rules.begin(), evidence.rules.end());
    if (curves.size() < many_words && std::ranges::none_of(curves, is_long)) return {};
    const double slope = common_slope(curves, evidence.letter_height);
    const auto fit = [&](double tried) {
      return agreement(
          curves, [&](Place at) { return at.y - tried * at.x; }, evidence.letter_height);
    };
    constexpr double least_fit = 0.01;
    return {-std::atan(slope) * 180 / std::numbers::pi,
            std::max(2.0, fit(slope) / std::max(fit(slope + another_slope), least_fit))};
  }

  const Analysis& found_;
  const PageOptions& options_;
  PageFacts facts_;
  std::vector<Mark> marks_;
  std::optional<Thumbnail> thumbnail_;
  Leaf leaf_;
  Text text_;
  int turns_back_ = 0;
};

}  // namespace

bool wants_geometry(const PageOptions& options) {
  constexpr std::array steps{&PageOptions::crop, &PageOptions::upright, &PageOptions::split,
                             &PageOptions::dewarp, &PageOptions::drop_blank};
  return std::ranges::any_of(steps, [&](auto step) { return wants(options, step); });
}

std::vector<PlacedPage> lay_out(const Analysis& found, const PageOptions& options, const PageFacts& facts) {
  return Layout(found, options, facts).pages();
}

}  // namespace pixkiln::page
