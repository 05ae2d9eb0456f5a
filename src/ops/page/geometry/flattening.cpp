#include "ops/page/geometry/flattening.hpp"

#include "ops/page/geometry/proportions.hpp"

namespace pixkiln::page {
namespace {

// Piecewise linear, and straight on past the ends.
double looked_up(double value, const std::vector<double>& from, const std::vector<double>& to) {
  const auto after = std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin();
  return std::lerp(to[after - 1], to[after], (value - from[after - 1]) / (from[after] - from[after - 1]));
}

// How far the field moves the curves' places, beyond what a tilt would.
double bend_of(const Curves& curves, const LevelField& field) {
  constexpr double nearly_all = 0.98;
  std::vector<Place> moves;
  for (const Curve& curve : curves) {
    for (const Place at : curve.places) moves.push_back({at.x, field.level_of(at) - at.y});
  }
  const double slope = slope_through(moves);
  std::vector<double> rests(moves.size());
  std::ranges::transform(moves, rests.begin(), [&](Place move) { return move.y - slope * move.x; });
  return quantile(rests, nearly_all) - quantile(rests, 1 - nearly_all);
}

bool is_plausible(const LevelField& field, const Box& frame) {
  constexpr int samples = 12;
  constexpr double most_spread = 1.8;
  bool plausible = true;
  for_each_cell({0, 0, samples + 1, samples + 1}, [&](Point at) {
    const double spread = field.spread_at(
        {frame.left + frame.width() * at.x / samples, frame.top + frame.height() * at.y / samples});
    plausible = plausible && spread < most_spread && spread > 1 / most_spread;
  });
  return plausible;
}

std::size_t count_places(const Curves& curves) {
  std::size_t count = 0;
  for (const Curve& curve : curves) count += curve.places.size();
  return count;
}

struct FieldTrial {
  FieldTrial(Curves its_curves, double letter_height)
      : curves(std::move(its_curves)), field(curves, letter_height), bend(bend_of(curves, field)) {
    const double slope = common_slope(curves, letter_height);
    when_tilted = agreement(
        curves, [&](Place at) { return at.y - slope * at.x; }, letter_height);
    for (const Curve& curve : curves) {
      constexpr double clear_gain = 0.06;
      const double gain = agreement(
                              {curve}, [&](Place at) { return field.level_of(at); }, letter_height) -
                          agreement(
                              {curve}, [&](Place at) { return at.y - slope * at.x; }, letter_height);
      if (gain >= clear_gain) gainers.push_back(curve);
    }
    when_bent = agreement(
        curves, [&](Place at) { return field.level_of(at); }, letter_height);
  }

  /// A field always fits a little better than a tilt, and the more so the fewer places it has to fit.
  [[nodiscard]] bool shows_bend(double least_pixels) const {
    constexpr double least_gain = 0.03;
    constexpr double free_places = 8;
    // A stamp or a note at an angle is a few short lines among straight ones.
    constexpr double many_curves = 6;
    constexpr double some = 0.12;
    constexpr double most = 0.6;
    const auto places = static_cast<double>(count_places(curves));
    const double least_share = static_cast<double>(gainers.size()) >= many_curves ? some : most;
    return bend >= least_pixels && when_bent - when_tilted >= least_gain + free_places / places &&
           static_cast<double>(count_places(gainers)) >= least_share * places;
  }

  [[nodiscard]] Margins margins(double letter_height) const {
    Curves level = curves;
    // A table's rules all end at its sides, and its words anywhere.
    constexpr int many_rules = 6;
    if (std::ranges::count_if(level, &Curve::is_rule) >= many_rules)
      std::erase_if(level, std::not_fn(&Curve::is_rule));
    for (Curve& curve : level) {
      curve.start.y = field.level_of(curve.start);
      curve.end.y = field.level_of(curve.end);
    }
    return find_margins(level, letter_height);
  }

  Curves curves;
  LevelField field;
  double bend;
  double when_tilted = 0;
  double when_bent = 0;
  /// The curves that the field suits better than the tilt does.
  Curves gainers;
};

}  // namespace

// Where lines lie closer together the paper is further away, in proportion. That gives its profile, along
// which the true width is measured.
Flattening::Flattening(LevelField field, const Margins& margins, Place camera, double focal_length)
    : field_(std::move(field)), squaring_(margins.squaring), unsquaring_(squaring_.inverse()) {
  constexpr int pieces = 24;
  // The focal length is a guess, so the correction is kept moderate.
  constexpr double most_widening = 1.6;
  constexpr double least_widening = 0.8;
  const Box& bounds = field_.bounds();
  // A few lines tell too little of their spacing.
  const bool tells_depth = bounds.height() >= bounds.width() / 3;
  const auto on_profile = [&](double x) {
    const double spread =
        (field_.level_of({x, bounds.bottom}) - field_.level_of({x, bounds.top})) / bounds.height();
    return Place{x - camera.x, focal_length} * (tells_depth ? spread : 1);
  };
  const double piece = bounds.width() / pieces;
  narrow_ = wide_ = {bounds.left};
  for (int step = 0; step < pieces; ++step) {
    const double length = (on_profile(narrow_.back() + piece) - on_profile(narrow_.back())).length();
    narrow_.push_back(narrow_.back() + piece);
    wide_.push_back(wide_.back() + std::clamp(length, least_widening * piece, most_widening * piece));
  }
  const double drift = wide_[pieces / 2] - narrow_[pieces / 2];
  for (double& x : wide_) x -= drift;
}

Place Flattening::operator()(Place at) const {
  const Place square = squaring_(Place{at.x, field_.level_of(at)});
  return {looked_up(square.x, narrow_, wide_), square.y};
}

Place Flattening::source_of(Place flat) const {
  const Place level = unsquaring_(Place{looked_up(flat.x, wide_, narrow_), flat.y});
  return {level.x, field_.height_of(level.x, level.y)};
}

Bend find_bend(const BendEvidence& evidence) {
  // In letters' heights. OCR follows a line that strays by less.
  const double least_bend = evidence.is_bilevel ? 0.7 : 0.35;
  constexpr double least_taper = 1.5;
  constexpr std::size_t least_places = 60;
  constexpr std::size_t least_curves = 3;
  // A chart's few curves are no rules, and plenty of straight text outweighs any number of them.
  constexpr std::size_t least_rules = 5;
  constexpr double plenty_of_text = 10;
  // Handwriting agrees less with any field.
  constexpr double least_agreement = 0.55;
  constexpr double least_agreement_of_rules = 0.8;
  const double height = evidence.letter_height;
  const auto is_enough = [&](const Curves& curves) {
    return curves.size() >= least_curves && count_places(curves) >= least_places;
  };
  const auto is_long = [&](const Curve& curve) {
    return curve.end.x - curve.start.x > evidence.frame.width() / 4;
  };
  const auto with_rules = [&](Curves curves) {
    curves.insert(curves.end(), evidence.rules.begin(), evidence.rules.end());
    return curves;
  };

  std::optional<FieldTrial> trial;
  if (is_enough(evidence.baselines)) trial.emplace(evidence.baselines, height);
  const bool text_bends = trial && trial->shows_bend(least_bend * height);
  const bool text_is_plenty =
      static_cast<double>(std::ranges::count_if(evidence.baselines, is_long)) >= plenty_of_text;
  if (text_bends) {
    const auto level_of = [&](Place at) { return trial->field.level_of(at); };
    Curves curves = joined(evidence.baselines, level_of, height);
    trial = FieldTrial(text_is_plenty ? std::move(curves) : with_rules(std::move(curves)), height);
  } else if (!text_is_plenty && evidence.rules.size() >= least_rules && is_enough(evidence.rules)) {
    FieldTrial ruled(with_rules(evidence.baselines), height);
    const auto level_of = [&](Place at) { return ruled.field.level_of(at); };
    const bool suits_text = !trial || agreement(evidence.baselines, level_of, height) >= trial->when_tilted;
    if (suits_text && agreement(evidence.rules, level_of, height) >= least_agreement_of_rules)
      trial = std::move(ruled);
  }
  if (!trial) return {};

  const Margins margins = trial->margins(height);
  const double pixels = std::max(trial->bend, margins.taper);
  // A camera that only looks up or down the page leaves its lines straight and parallel.
  const bool only_tapers = margins.taper >= least_taper * height && trial->bend < 2 * least_bend * height;
  if (!trial->shows_bend(least_bend * height) && !only_tapers) return {};
  if (trial->when_bent < least_agreement || !is_plausible(trial->field, evidence.frame))
    return {Finding::unsure, pixels};
  return {Finding::done, pixels,
          Flattening(trial->field, margins, evidence.frame.centre(),
                     usual_focal_length * evidence.frame.longer_side())};
}

}  // namespace pixkiln::page
