#include "ops/page/geometry/text_lines.hpp"

#include <span>
#include <tuple>

namespace pixkiln::page {
namespace {

constexpr std::size_t least_letters_in_line = 3;

bool may_be_letter(const Glyph& glyph) {
  constexpr double least_pixels = 5;
  // Letters that touch make a word one mark, and what is longer still is a rule.
  constexpr double longest_word = 14;
  return glyph.mark->ground != Ground::picture && glyph.box.height() >= least_pixels &&
         glyph.box.longer_side() <= longest_word * glyph.box.shorter_side();
}

struct LetterLink {
  double cost;
  int from;
  int to;
  double gap;
};

std::vector<LetterLink> possible_links(const std::vector<Glyph>& glyphs) {
  // In heights of the taller letter. The gap between columns is wider.
  constexpr double widest_gap = 1.7;
  // An `f` beside an `o`.
  constexpr double most_taller = 2.2;
  // A comma shares less of its height with the letter before it.
  constexpr double least_overlap = 0.55;
  std::vector<Place> starts;
  starts.reserve(glyphs.size());
  for (const Glyph& glyph : glyphs) starts.push_back({glyph.box.left, glyph.box.centre().y});
  const PlaceIndex index(starts);
  std::vector<LetterLink> links;
  for (int from = 0; from < std::ssize(glyphs); ++from) {
    if (!may_be_letter(glyphs[from])) continue;
    const Box& a = glyphs[from].box;
    const double reach = a.height() * widest_gap * most_taller;
    index.for_each_in(
        {a.centre().x, a.top - a.height() / 2, a.right + reach, a.bottom + a.height() / 2}, [&](int to) {
          const Box& b = glyphs[to].box;
          const double shorter = std::min(a.height(), b.height());
          const double taller = std::max(a.height(), b.height());
          const double gap = b.left - a.right;
          const double overlap = std::min(a.bottom, b.bottom) - std::max(a.top, b.top);
          if (b.right <= a.right || taller > most_taller * shorter || gap > widest_gap * taller ||
              overlap < least_overlap * shorter || !may_be_letter(glyphs[to]))
            return;
          links.push_back({gap + 2 * (shorter - overlap), from, to, gap});
        });
  }
  std::ranges::sort(links, {},
                    [](const LetterLink& link) { return std::tuple(link.cost, link.from, link.to); });
  return links;
}

LetterBand band_around(const std::vector<Glyph>& letters, int middle) {
  constexpr int neighbours = 11;
  // Up to two letters in three may rise above the small ones, or hang below them.
  constexpr double small_share = 0.3;
  const int count = std::min(neighbours, static_cast<int>(letters.size()));
  const auto near = std::span(letters).subspan(
      std::clamp(middle - neighbours / 2, 0, static_cast<int>(letters.size()) - count), count);
  // The median of the slopes between tops and between bottoms is blind to the letters that stick out.
  std::vector<double> slopes;
  const int apart = count / 2;
  for (int first = 0; first + apart < count; ++first) {
    for (int second = first + apart; second < std::min(count, first + apart + 2); ++second) {
      const Box& a = near[first].box;
      const Box& b = near[second].box;
      const double run = b.centre().x - a.centre().x;
      slopes.insert(slopes.end(), {(b.top - a.top) / run, (b.bottom - a.bottom) / run});
    }
  }
  const double slope = quantile(std::move(slopes), 0.5);
  std::vector<double> tops(count);
  std::vector<double> bottoms(count);
  for (int letter = 0; letter < count; ++letter) {
    const double rise = slope * (near[letter].box.centre().x - letters[middle].box.centre().x);
    tops[letter] = near[letter].box.top - rise;
    bottoms[letter] = near[letter].box.bottom - rise;
  }
  const double top = quantile(std::move(tops), 1 - small_share);
  return {top, std::max(quantile(std::move(bottoms), small_share), top + 1), slope};
}

}  // namespace

bool TextLine::is_print() const {
  constexpr std::size_t least_letters = 5;
  constexpr double tolerance = 0.13;
  constexpr double least_share = 0.62;
  double in_row = 0;
  for (std::size_t letter = 0; letter < letters.size(); ++letter) {
    const Box& box = letters[letter].box;
    const LetterBand& band = bands[letter];
    for (const double off : {box.top - band.top, box.bottom - band.bottom})
      in_row += std::abs(off) <= std::max(tolerance * band.height(), 1.0) ? 0.5 : 0;
  }
  return letters.size() >= least_letters && in_row >= least_share * static_cast<double>(letters.size());
}

Text find_text(const std::vector<Glyph>& glyphs) {
  constexpr int none = -1;
  Text text{{}, 0, std::vector(glyphs.size(), Box::far)};
  std::vector<int> next(glyphs.size(), none);
  std::vector<bool> follows(glyphs.size());
  for (const LetterLink& link : possible_links(glyphs)) {
    if (next[link.from] != none || follows[link.to]) continue;
    next[link.from] = link.to;
    follows[link.to] = true;
    for (const int end : {link.from, link.to}) text.gaps[end] = std::min(text.gaps[end], link.gap);
  }
  std::vector<double> heights;
  for (int first = 0; first < std::ssize(glyphs); ++first) {
    if (follows[first]) continue;
    TextLine line;
    for (int letter = first; letter != none; letter = next[letter]) line.letters.push_back(glyphs[letter]);
    if (line.letters.size() < least_letters_in_line) continue;
    for (int letter = 0; letter < std::ssize(line.letters); ++letter) {
      line.bands.push_back(band_around(line.letters, letter));
      heights.push_back(line.bands.back().height());
    }
    text.lines.push_back(std::move(line));
  }
  if (!heights.empty()) text.letter_height = quantile(std::move(heights), 0.5);
  return text;
}

BothWays::BothWays(const Marks& marks, const Perspective& view)
    : level(find_text(seen_through(view, marks))),
      turned(find_text(seen_through(view.then(Perspective::quarter_turns(1)), marks))) {
  for (std::size_t mark = 0; mark < marks.size(); ++mark) {
    for_level += level.gaps[mark] < turned.gaps[mark] ? 1 : 0;
    for_turned += turned.gaps[mark] < level.gaps[mark] ? 1 : 0;
  }
}

}  // namespace pixkiln::page
