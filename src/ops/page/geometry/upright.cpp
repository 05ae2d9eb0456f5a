// Latin letters rise above the small ones far more often than they hang below them. Cyrillic and Greek ones
// do the opposite, so a second sign must agree: dots and accents lie above the letters, and stops at their
// feet.
#include "ops/page/geometry/upright.hpp"

namespace pixkiln::page {
namespace {

struct Votes {
  double up = 0;
  double down = 0;

  /// In standard deviations of a fair coin.
  [[nodiscard]] double lead() const { return (up - down) / std::sqrt(std::max(up + down, 1.0)); }
  [[nodiscard]] double share() const { return up / std::max(up + down, 1.0); }
  [[nodiscard]] Votes reversed() const { return {down, up}; }
};

struct Signs {
  Votes stems;
  Votes dots;
  double letters = 0;
};

Votes votes_of_dots(const std::vector<Glyph>& glyphs, const std::vector<Place>& middles,
                    const std::vector<LetterBand>& bands) {
  // In heights of a small letter. Hebrew's yod is larger, and would pass for a stop that is upside down.
  constexpr double largest_dot = 0.42;
  constexpr double least_dot = 0.1;
  // From the middle of the small letters. A stop lies between the first two, and an accent between the last.
  constexpr double stop_from = 0.25;
  constexpr double accent_from = 0.66;
  constexpr double accent_to = 1.2;
  const PlaceIndex index(middles);
  Votes votes;
  for (const Glyph& dot : glyphs) {
    const Place at = dot.box.centre();
    if (dot.box.longer_side() > 2 * dot.box.shorter_side()) continue;
    int nearest = -1;
    const auto distance = [&](int letter) { return (middles[letter] - at).length(); };
    index.for_each_in(dot.box.grown(dot.box.longer_side() / least_dot / 2), [&](int letter) {
      if (nearest < 0 || distance(letter) < distance(nearest)) nearest = letter;
    });
    if (nearest < 0) continue;
    const double height = bands[nearest].height();
    if (dot.box.longer_side() > largest_dot * height || dot.box.longer_side() < least_dot * height) continue;
    const Place off = (at - middles[nearest]) * (1 / height);
    const double below = off.y - bands[nearest].slope * off.x;
    if (std::abs(off.x) > accent_to || std::abs(below) < stop_from || std::abs(below) > accent_to) continue;
    ++((std::abs(below) < accent_from) == (below > 0) ? votes.up : votes.down);
  }
  return votes;
}

Signs signs_of(const std::vector<Glyph>& glyphs, const Text& text) {
  // In heights of a small letter.
  constexpr double sticks_out = 0.2;
  Signs signs;
  std::vector<Place> middles;
  std::vector<LetterBand> bands;
  for (const TextLine& line : text.lines) {
    if (line.letters.size() >= 5 && !line.is_print()) continue;
    for (std::size_t letter = 0; letter < line.letters.size(); ++letter) {
      const Box& box = line.letters[letter].box;
      const LetterBand& band = line.bands[letter];
      const double above = (band.top - box.top) / band.height();
      const double below = (box.bottom - band.bottom) / band.height();
      if (above > sticks_out && std::abs(below) < sticks_out) ++signs.stems.up;
      if (below > sticks_out && std::abs(above) < sticks_out) ++signs.stems.down;
      middles.push_back({box.centre().x, (band.top + band.bottom) / 2});
      bands.push_back(band);
    }
  }
  signs.letters = static_cast<double>(bands.size());
  signs.dots = votes_of_dots(glyphs, middles, bands);
  return signs;
}

bool proves_upright(const Signs& signs, bool is_sideways) {
  // A quarter of Latin letters rise, and an eighth of Cyrillic ones hang.
  constexpr double some_rise = 0.1;
  constexpr double many_rise = 0.2;
  // Leads that chance gives about once in 15, 700 and 30,000 times.
  constexpr double slight = 1.5;
  constexpr double clear = 3;
  constexpr double certain = 4;
  constexpr double most = 0.72;
  constexpr double nearly_all = 0.85;
  const double rising = signs.stems.up / std::max(signs.letters, 1.0);
  const double stems = signs.stems.lead();
  const double dots = signs.dots.lead();
  const bool both_agree = rising >= some_rise && std::min(stems, dots) >= slight && stems + dots >= certain;
  const bool by_stems = rising >= many_rise && stems >= certain && signs.stems.share() >= most && dots > 0;
  // Capitals and figures all have one height.
  const bool by_dots = dots >= clear && signs.dots.share() >= nearly_all && stems > -clear;
  // A page on its side is wrong as it is, so less will do, such as the few small letters of a title page.
  const bool both_lean = is_sideways && std::min(stems, dots) >= 1 && stems + dots >= certain;
  return both_lean || both_agree || by_stems || by_dots;
}

}  // namespace

Uprightness find_upright(const Marks& marks, const Perspective& view, const BothWays& text) {
  constexpr double clear_majority = 1.3;
  const int sideways = text.is_sideways() ? 1 : 0;
  const Signs signs =
      signs_of(seen_through(view.then(Perspective::quarter_turns(sideways)), marks), text.likelier());
  if (std::max(text.for_level, text.for_turned) < clear_majority * std::min(text.for_level, text.for_turned))
    return {};
  if (proves_upright({signs.stems.reversed(), signs.dots.reversed(), signs.letters}, text.is_sideways()))
    return {sideways + 2, true};
  if (proves_upright(signs, text.is_sideways())) return {sideways, true};
  // Words that have run together are nearest to those above and below, but make no lines of print that way.
  return {2 * signs.letters > text.for_turned ? sideways : 0, false};
}

}  // namespace pixkiln::page
