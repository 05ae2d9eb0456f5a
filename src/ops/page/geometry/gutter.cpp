// A gutter is a straight lane near the middle that no writing crosses. So is the gap between two columns, so
// it must also show a fold's shadow, or have pages on both sides that do not belong to one sheet.
#include "ops/page/geometry/gutter.hpp"

#include "ops/page/geometry/curves.hpp"

namespace pixkiln::page {
namespace {

// Among lines of one slant, by where they cross the frame's middle row.
struct Lane {
  double slant = 0;
  double left = 0;
  double right = 0;

  [[nodiscard]] double width() const { return right - left; }
};

Gutter gutter_through(double x, double slant, const Box& frame) {
  const double lean = slant * frame.height() / 2;
  return {Finding::done, {x - lean, frame.top}, {x + lean, frame.bottom}};
}

std::vector<Lane> lanes_between(const std::vector<Box>& writing, const Box& frame) {
  // Up to 8 degrees. A gutter is in the middle third.
  constexpr int slants = 20;
  constexpr double per_slant = 0.007;
  constexpr double off_centre = 0.15;
  constexpr int bins = 512;
  const double bin_width = frame.width() / bins;
  const auto bin_of = [&](double x) {
    return static_cast<int>(std::clamp((x - frame.left) / bin_width, 0.0, bins - 1.0));
  };
  std::vector<Lane> lanes;
  for (int step = -slants; step <= slants; ++step) {
    const double slant = step * per_slant;
    std::array<bool, bins> taken{};
    for (const Box& box : writing) {
      const double lean = slant * (box.centre().y - frame.centre().y);
      for (int bin = bin_of(box.left - lean); bin <= bin_of(box.right - lean); ++bin) taken[bin] = true;
    }
    for (auto start = std::ranges::find(taken, false); start != taken.end();) {
      const auto end = std::find(start, taken.end(), true);
      const auto x_of = [&](auto bin) {
        return frame.left + static_cast<double>(bin - taken.begin()) * bin_width;
      };
      const Lane lane{slant, std::max(x_of(start), frame.centre().x - off_centre * frame.width()),
                      std::min(x_of(end), frame.centre().x + off_centre * frame.width())};
      if (lane.width() > 0) lanes.push_back(lane);
      start = std::find(end, taken.end(), false);
    }
  }
  return lanes;
}

// The frame's grey, at the thumbnail's fineness.
class FrameShade {
 public:
  FrameShade(const Thumbnail& thumbnail, const Perspective& to_page, const Box& frame)
      : thumbnail_(thumbnail),
        ground_(thumbnail.without_ink()),
        to_thumbnail_(to_page.then(thumbnail.to_page.inverse())),
        frame_(frame) {
    std::vector<double> greys;
    for (int row = 0; row < rows; ++row) {
      for (const double x : {0.3, 0.4, 0.6, 0.7})
        greys.push_back(at({frame.left + x * frame.width(), y_of(row)}));
    }
    paper_ = quantile(std::move(greys), 0.75);
  }

  /// How much darker the line is than the paper on both sides, as a share, or 0 unless it is so all along. A
  /// rule between two columns ends before the margins.
  [[nodiscard]] double valley_along(const Gutter& line) const {
    constexpr double least_depth = 0.05;
    constexpr double least_share = 0.93;
    // On one side a shadow may stretch far, and the other page may be brighter.
    constexpr std::array reaches{0.012, 0.03, 0.06};
    double on_paper = 0;
    double dark = 0;
    double depths = 0;
    for (int row = 0; row < rows; ++row) {
      const Place middle = line.top + (line.bottom - line.top) * ((row + 0.5) / rows);
      const auto beside = [&](double share) { return at({middle.x + share * frame_.width(), middle.y}); };
      const auto paper_beside = [&](double share) -> double {
        return grey_of(cell_at(ground_, to_thumbnail_(Place{middle.x + share * frame_.width(), middle.y})));
      };
      double left = 0;
      double right = 0;
      for (const double reach : reaches) {
        left = std::max(left, paper_beside(-reach));
        right = std::max(right, paper_beside(reach));
      }
      const double light = std::min(left, right);
      if (2 * light <= paper_) continue;
      const double own = beside(0);
      const double darkest = std::min({own, beside(-step), beside(step)});
      ++on_paper;
      dark += darkest <= (1 - least_depth) * light ? 1 : 0;
      depths += 1 - (own + darkest) / 2 / light;
    }
    return 2 * on_paper >= rows && dark >= least_share * on_paper ? depths / on_paper : 0;
  }

  /// About a pixel of the thumbnail, in the frame's widths.
  static constexpr double step = 1.0 / 512;

 private:
  static constexpr int rows = 48;

  [[nodiscard]] double y_of(int row) const { return frame_.top + frame_.height() * (row + 0.5) / rows; }
  [[nodiscard]] double at(Place place) const {
    return grey_of(cell_at(thumbnail_.colours, to_thumbnail_(place)));
  }

  const Thumbnail& thumbnail_;
  CellMap<Colour> ground_;
  Perspective to_thumbnail_;
  Box frame_;
  double paper_ = 0;
};

Gutter deepest_fold(const std::vector<Lane>& lanes, const FrameShade& shade, const Box& frame) {
  Gutter best;
  double deepest = 0;
  const double step = FrameShade::step * frame.width();
  for (const Lane& lane : lanes) {
    for (int place = 0; (place + 0.5) * step < lane.width(); ++place) {
      const Gutter line = gutter_through(lane.left + (place + 0.5) * step, lane.slant, frame);
      const double depth = shade.valley_along(line);
      if (depth > deepest) std::tie(best, deepest) = std::pair(line, depth);
    }
  }
  return best;
}

// The text on one side of a lane.
struct PageOfSpread {
  PageOfSpread(const Text& text, const Gutter& gutter, bool is_right) {
    // A table's cells are shorter.
    constexpr std::size_t letters_in_prose = 18;
    constexpr int lines_of_prose = 4;
    Text own;
    int long_lines = 0;
    for (const TextLine& line : text.lines) {
      if ((gutter.right_of(line.letters[0].box.centre()) > 0) != is_right || !line.is_print()) continue;
      own.lines.push_back(line);
      long_lines += line.letters.size() >= letters_in_prose ? 1 : 0;
      for (const Glyph& letter : line.letters) box.add(letter.box.centre());
    }
    is_prose = long_lines >= lines_of_prose;
    slope = common_slope(baselines_of(own), text.letter_height);
  }

  Box box;
  bool is_prose = false;
  double slope = 0;
};

// For a scan that shows no fold, as bits often do.
Gutter gutter_by_layout(const Lane& lane, const Text& text, const Box& frame) {
  // In the frame's widths. Two inner margins are wider than the gap between two columns.
  constexpr double narrowest = 0.04;
  constexpr double wide = 0.075;
  constexpr double least_outer_margins = 1.4;
  constexpr double off_centre = 0.06;
  // Half a degree. The columns of one sheet are parallel.
  constexpr double other_tilt = 0.009;
  const double middle = (lane.left + lane.right) / 2;
  const double width = lane.width() / frame.width();
  if (width < narrowest || std::abs(middle - frame.centre().x) > off_centre * frame.width()) return {};
  const Gutter gutter = gutter_through(middle, lane.slant, frame);
  const PageOfSpread left(text, gutter, false);
  const PageOfSpread right(text, gutter, true);
  if (!left.is_prose || !right.is_prose) return {};
  const double outer_margin = (left.box.left - frame.left + frame.right - right.box.right) / 2;
  if (std::abs(left.slope - right.slope) >= other_tilt ||
      (width >= wide && lane.width() >= least_outer_margins * outer_margin))
    return gutter;
  return {width >= wide ? Finding::unsure : Finding::not_needed};
}

}  // namespace

Gutter find_gutter(const std::vector<Glyph>& glyphs, const Text& text, const Box& frame,
                   const Perspective& to_page, const Thumbnail& thumbnail) {
  // Two tall pages side by side are at least about square.
  constexpr double least_aspect = 0.95;
  if (frame.width() < least_aspect * frame.height() || text.lines.empty()) return {};
  std::vector<Box> writing;
  for (const TextLine& line : text.lines) {
    // Specks in the fold may line up, but not many.
    if (line.letters.size() < 5 && line.length() < 3 * text.letter_height) continue;
    for (std::size_t letter = 1; letter < line.letters.size(); ++letter) {
      writing.push_back(line.letters[letter - 1].box);
      writing.back().add({line.letters[letter].box.right, line.letters[letter].box.centre().y});
    }
  }
  // A table's rules cross its lanes. The edges of the pages cross the gutter too, but not amid the text.
  Box amid;
  for (const Box& box : writing) amid.add(box.centre());
  for (const Glyph& glyph : glyphs) {
    const Box& box = glyph.box;
    const double rim = frame.height() / 25;
    if (box.width() > frame.width() / 4 && box.top > frame.top + rim && box.bottom < frame.bottom - rim &&
        box.top < amid.bottom && box.bottom > amid.top)
      writing.push_back(box);
  }
  const std::vector<Lane> lanes = lanes_between(writing, frame);
  if (lanes.empty()) return {};
  const Gutter fold = deepest_fold(lanes, FrameShade(thumbnail, to_page, frame), frame);
  if (fold.finding == Finding::done) return fold;
  const auto upright_width = [&](const Lane& lane) {
    return lane.width() - std::abs(lane.slant) * frame.height() / 10;
  };
  return gutter_by_layout(*std::ranges::max_element(lanes, {}, upright_width), text, frame);
}

}  // namespace pixkiln::page
