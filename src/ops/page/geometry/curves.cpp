#include "ops/page/geometry/curves.hpp"

#include <map>

namespace pixkiln::page {
namespace {

// For each strip of the view, the middles of the thin pieces of a mark that cross it.
std::map<int, std::vector<Place>> thin_crossings(const Mark& mark, const Perspective& view, double step) {
  // In steps. A rule that slants by 20 degrees still passes.
  constexpr double thickest = 0.55;
  constexpr double least_gap = 0.3;
  constexpr int samples_per_step = 6;
  std::map<int, std::vector<Place>> strips;
  const double stride = std::max(step / samples_per_step, 1.0);
  for (const Stretch& stretch : mark.stretches) {
    const double length = stretch.right - stretch.left;
    const int samples = static_cast<int>(std::ceil(length / stride));
    for (int sample = 0; sample < samples; ++sample) {
      const Place at = view(Place{stretch.left + length * (sample + 0.5) / samples, stretch.y});
      strips[static_cast<int>(std::floor(at.x / step))].push_back(at);
    }
  }
  for (auto& [strip, ink] : strips) {
    std::ranges::stable_sort(ink, {}, &Place::y);
    std::vector<Place> middles;
    for (auto next = ink.begin(); next != ink.end();) {
      Box piece;
      do {
        piece.add(*next++);
      } while (next != ink.end() && next->y - piece.bottom <= least_gap * step);
      if (piece.height() <= thickest * step && piece.width() >= step / 2) middles.push_back(piece.centre());
    }
    ink = std::move(middles);
  }
  return strips;
}

void follow_rules(const std::map<int, std::vector<Place>>& strips, double step, Curves& rules) {
  // In steps. An upright rule hides a level one in a strip or two.
  constexpr double longest_gap = 3.5;
  constexpr double tolerance = 0.4;
  constexpr std::size_t places_for_slope = 4;
  std::vector<std::size_t> open;
  for (const auto& [strip, middles] : strips) {
    for (const Place at : middles) {
      std::erase_if(open, [&](std::size_t rule) { return at.x - rules[rule].end.x > longest_gap * step; });
      const auto continued = std::ranges::find_if(open, [&](std::size_t rule) {
        const std::vector<Place>& places = rules[rule].places;
        const Place course =
            places.back() - places[places.size() - std::min(places.size(), places_for_slope)];
        const Place onward = at - places.back();
        return onward.x > step / 2 &&
               std::abs(onward.y - (course.x > 0 ? course.y / course.x * onward.x : 0)) <= tolerance * step;
      });
      if (continued == open.end()) {
        open.push_back(rules.size());
        rules.push_back({{at}, at, at, true});
      } else {
        rules[*continued].places.push_back(rules[*continued].end = at);
      }
    }
  }
}

}  // namespace

Curves baselines_of(const Text& text) {
  Curves curves;
  for (const TextLine& line : text.lines) {
    if (line.letters.size() >= 5 && !line.is_print()) continue;
    Curve& curve = curves.emplace_back();
    for (const Glyph& letter : line.letters)
      curve.places.push_back({letter.box.centre().x, letter.box.bottom});
    curve.start = {line.letters.front().box.left, line.bands.front().bottom};
    curve.end = {line.letters.back().box.right, line.bands.back().bottom};
  }
  return curves;
}

Curves rules_of(const std::vector<Glyph>& glyphs, const Perspective& view, double step, double least_length) {
  // Of its box. What has more ink is a picture or a margin, unless it is itself one thin rule.
  constexpr double densest = 0.25;
  Curves rules;
  for (const Glyph& glyph : glyphs) {
    const Mark& mark = *glyph.mark;
    if (glyph.box.width() < least_length || mark.ground == Ground::picture ||
        mark.area > glyph.box.width() * std::max(densest * glyph.box.height(), step / 2))
      continue;
    follow_rules(thin_crossings(mark, view, step), step, rules);
  }
  std::erase_if(rules, [&](const Curve& rule) { return rule.end.x - rule.start.x < least_length; });
  return rules;
}

Curves joined(Curves curves, const std::function<double(Place)>& level_of, double letter_height) {
  // In letters' heights. Two columns of prose need not share their baselines, so their lines stay apart.
  constexpr double tolerance = 0.45;
  constexpr double widest_gap = 25;
  constexpr std::size_t prose = 20;
  std::ranges::stable_sort(curves, {}, [](const Curve& curve) { return curve.start.x; });
  Curves whole;
  std::vector<double> levels;
  for (Curve& curve : curves) {
    const double level = level_of(curve.start);
    std::size_t best = whole.size();
    for (std::size_t other = 0; other < whole.size(); ++other) {
      const double gap = (curve.start.x - whole[other].end.x) / letter_height;
      if (gap < -1 || gap > widest_gap || std::abs(levels[other] - level) > tolerance * letter_height ||
          std::min(curve.places.size(), whole[other].places.size()) >= prose)
        continue;
      if (best == whole.size() || whole[other].end.x > whole[best].end.x) best = other;
    }
    if (best == whole.size()) {
      levels.push_back(level_of(curve.end));
      whole.push_back(std::move(curve));
    } else {
      whole[best].places.insert(whole[best].places.end(), curve.places.begin(), curve.places.end());
      levels[best] = level_of(whole[best].end = curve.end);
    }
  }
  return whole;
}

std::vector<double> offsets_within(const Curve& curve, const std::function<double(Place)>& level_of) {
  std::vector<double> offsets(curve.places.size());
  std::ranges::transform(curve.places, offsets.begin(), level_of);
  const double median = quantile(offsets, 0.5);
  for (double& offset : offsets) offset -= median;
  return offsets;
}

double agreement(const Curves& curves, const std::function<double(Place)>& level_of, double letter_height) {
  // Small print has its feet on whole pixels.
  const double scale = std::max(narrowing_scales.back() * letter_height, 2.0);
  double sum = 0;
  double count = 0;
  for (const Curve& curve : curves) {
    for (const double off : offsets_within(curve, level_of)) sum += trust_in(off, scale);
    count += static_cast<double>(curve.places.size() - 1);
    // The median agrees with itself.
    sum -= 1;
  }
  return sum / std::max(count, 1.0);
}

double common_slope(const Curves& curves, double letter_height) {
  std::vector<double> slopes;
  for (const Curve& curve : curves)
    slopes.insert(slopes.end(), curve.places.size(), slope_through(curve.places));
  if (slopes.empty()) return 0;
  double slope = quantile(std::move(slopes), 0.5);
  for (const double scale : narrowing_scales) {
    Place moments;
    for (const Curve& curve : curves) {
      std::vector<double> weights = offsets_within(curve, [&](Place at) { return at.y - slope * at.x; });
      Place sum;
      double total = 0;
      for (std::size_t place = 0; place < weights.size(); ++place) {
        total += weights[place] = trust_in(weights[place], scale * letter_height);
        sum = sum + curve.places[place] * weights[place];
      }
      for (std::size_t place = 0; place < weights.size(); ++place) {
        const Place off = curve.places[place] - sum * (1 / total);
        moments = moments + off * (off.x * weights[place]);
      }
    }
    if (moments.x > 0) slope = moments.y / moments.x;
  }
  return slope;
}

}  // namespace pixkiln::page
