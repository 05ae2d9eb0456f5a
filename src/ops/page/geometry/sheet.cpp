// Tries each four of the picture's straight edges and own sides, and takes those that enclose the text best.
#include "ops/page/geometry/sheet.hpp"

#include <functional>

namespace pixkiln::page {
namespace {

// A side, with the running totals along it that score any part of it at once.
class ScoredSide {
 public:
  struct Totals {
    double support = 0;
    double covered = 0;
    double visible = 0;
  };

  /// One of the picture's own.
  explicit ScoredSide(const Side& its_side) : side(its_side) {}

  ScoredSide(const Side& its_side, const Edges& edges, const Box& picture)
      : side(its_side), reach_(static_cast<int>(picture.width() + picture.height())), totals_(1) {
    for (int position = -reach_; position < reach_; ++position) {
      Totals next = totals_.back();
      if (picture.grown(-1).holds(side.at(position))) {
        const double support = edges.support(side, position);
        next = {next.support + support, next.covered + (support > 0 ? 1 : 0), next.visible + 1};
      }
      totals_.push_back(next);
    }
  }

  [[nodiscard]] bool is_edge() const { return !totals_.empty(); }

  [[nodiscard]] Totals between(double from, double to) const {
    const auto upto = [&](double position) {
      return totals_[static_cast<std::size_t>(std::clamp(position + reach_, 0.0, 2.0 * reach_))];
    };
    return {upto(to).support - upto(from).support, upto(to).covered - upto(from).covered,
            upto(to).visible - upto(from).visible};
  }

  Side side;

 private:
  int reach_ = 0;
  std::vector<Totals> totals_;
};

// The top, the right, the bottom and the left.
using FourSides = std::array<const ScoredSide*, 4>;

std::array<Place, 4> corners_of(const FourSides& sides) {
  std::array<Place, 4> corners;
  for (int corner = 0; corner < 4; ++corner)
    corners[corner] = sides[corner]->side.meets(sides[(corner + 3) % 4]->side);
  return corners;
}

// 0 if they make no sheet.
double score_of(const FourSides& sides, const Box& picture) {
  // A corner between 55 and 125 degrees.
  constexpr double most_cosine = 0.57;
  constexpr double shortest_side = 0.1;
  // A thumb hides some of an edge, and a book's page curves away from it.
  constexpr double least_covered = 0.4;
  constexpr double cost_of_length = 0.25;
  // A sheet's edge ends at its corner. One that goes on is the desk's.
  constexpr double overshoot = 16;
  for (int side = 0; side < 4; ++side) {
    if (std::abs(sides[side]->side.outward.dot(sides[(side + 1) % 4]->side.outward)) > most_cosine) return 0;
  }
  const std::array corners = corners_of(sides);
  double score = 0;
  for (int index = 0; index < 4; ++index) {
    const ScoredSide& own = *sides[index];
    const double from = own.side.along().dot(corners[index]);
    const double to = own.side.along().dot(corners[(index + 1) % 4]);
    if (to - from < shortest_side * picture.longer_side()) return 0;
    if (!own.is_edge()) continue;
    const auto [support, covered, visible] = own.between(from, to);
    if (covered < least_covered * visible || visible < (to - from) / 4) return 0;
    score += support - cost_of_length * visible - own.between(from - overshoot, from - 2).support -
             own.between(to + 2, to + overshoot).support;
  }
  return score;
}

std::array<std::vector<ScoredSide>, 4> candidates_for_sides(const Edges& edges, const Box& picture,
                                                            const std::vector<Place>& letters) {
  constexpr std::size_t most_candidates = 9;
  // The text of a curved page may reach past the straight part of its edge.
  constexpr double most_outside = 0.04;
  const std::array<Side, 4> own{
      {{{0, -1}, 0}, {{1, 0}, picture.right}, {{0, 1}, picture.bottom}, {{-1, 0}, 0}}};
  std::array<std::vector<ScoredSide>, 4> candidates;
  for (int index = 0; index < 4; ++index) candidates[index].emplace_back(own[index]);
  for (const Side& side : edges.likely_sides()) {
    const auto outside = std::ranges::count_if(letters, [&](Place at) { return side.distance(at) > 0; });
    if (static_cast<double>(outside) > most_outside * static_cast<double>(letters.size())) continue;
    const auto facing =
        std::ranges::max_element(own, {}, [&](const Side& one) { return one.outward.dot(side.outward); });
    std::vector<ScoredSide>& same = candidates[facing - own.begin()];
    if (same.size() < most_candidates) same.emplace_back(side, edges, picture);
  }
  return candidates;
}

std::optional<Sheet> best_sheet(const Edges& edges, const Thumbnail& thumbnail,
                                const std::vector<Place>& letters) {
  constexpr double straight_from = 0.93;
  const auto candidates = candidates_for_sides(edges, thumbnail.box(), letters);
  FourSides best{};
  double best_score = 0;
  for (const ScoredSide& top : candidates[0]) {
    for (const ScoredSide& right : candidates[1]) {
      for (const ScoredSide& bottom : candidates[2]) {
        for (const ScoredSide& left : candidates[3]) {
          const FourSides sides{&top, &right, &bottom, &left};
          const double score = score_of(sides, thumbnail.box());
          if (score > best_score) std::tie(best, best_score) = std::pair(sides, score);
        }
      }
    }
  }
  if (best_score == 0) return std::nullopt;
  const std::array corners = corners_of(best);
  Sheet sheet{{}, {}, thumbnail.to_page.inverse()};
  for (int index = 0; index < 4; ++index) {
    sheet.corners[index] = thumbnail.to_page(corners[index]);
    if (!best[index]->is_edge()) continue;
    const Side& side = best[index]->side;
    const double from = side.along().dot(corners[index]);
    const double to = side.along().dot(corners[(index + 1) % 4]);
    const ScoredSide::Totals totals = best[index]->between(from, to);
    const bool is_straight = totals.covered >= straight_from * totals.visible;
    sheet.borders.push_back({side, from, is_straight ? std::vector{0.0} : edges.trace(side, from, to)});
  }
  return sheet;
}

Colour median_colour_at(const CellMap<Colour>& ground, const std::vector<Place>& places) {
  std::vector<Colour> colours;
  colours.reserve(places.size());
  for (const Place at : places) colours.push_back(cell_at(ground, at));
  const auto middle = colours.begin() + std::ssize(colours) / 2;
  std::ranges::nth_element(colours, middle, {},
                           [](const Colour& one) { return std::pair(grey_of(one), one); });
  return *middle;
}

// What a part of the picture is like, in shares of its area.
struct Surroundings {
  double area = 0;
  /// Nearly black, or unlike the paper and beside the sheet by the model's word.
  double desk = 0;
  double picture = 0;
  double grey = 0;
};

template <typename Test>
Surroundings survey_where(const Analysis& found, const Thumbnail& thumbnail, const CellMap<Colour>& ground,
                          int paper, const Test& is_member) {
  constexpr int stride = 2;
  Surroundings sum;
  for_each_cell({0, 0, ground.width / stride, ground.height / stride}, [&](Point cell) {
    const Place small{stride * (cell.x + 0.5), stride * (cell.y + 0.5)};
    const Place at = thumbnail.to_page(small);
    if (!is_member(at)) return;
    const Ground kind = cell_at(found.grounds.kinds, at * (1.0 / found.cell_pixels()));
    const int grey = grey_of(cell_at(ground, small));
    const bool is_black = 3 * grey < paper;
    const bool is_desk = is_black || (kind == Ground::outside && 10 * std::abs(grey - paper) > paper);
    sum = {sum.area + 1, sum.desk + (is_desk ? 1 : 0),
           sum.picture + (kind == Ground::picture && !is_black ? 1 : 0), sum.grey + grey};
  });
  const double count = std::max(sum.area, 1.0);
  return {sum.area * stride * stride / (ground.width * ground.height), sum.desk / count, sum.picture / count,
          sum.grey / count};
}

// A band, a picture or a shaded box on a page has straight edges too.
bool is_on_a_desk(const Sheet& sheet, const Surroundings& inside, const Surroundings& outside,
                  bool has_text) {
  constexpr double least_area = 0.04;
  // Cream paper on a white desk is no darker.
  constexpr double darkest_paper = 0.78;
  constexpr double mostly = 0.5;
  if (inside.area < least_area) return false;
  const auto& borders = sheet.borders;
  if (borders.size() < 4) {
    // A letterhead's band does not go round a corner.
    const bool has_corner = borders.size() == 3 ||
                            std::abs(borders.front().side.outward.dot(borders.back().side.outward)) < mostly;
    return outside.picture < mostly &&
           (outside.desk >= mostly || (has_corner && outside.grey < darkest_paper * inside.grey));
  }
  return inside.grey >= outside.grey * (has_text ? darkest_paper : 1);
}

}  // namespace

double Sheet::depth_of(Place at) const {
  const Place small = to_thumbnail(at);
  double depth = Box::far;
  for (const auto& [side, from, bulge] : borders) {
    const double step =
        std::clamp(side.along().dot(small) - from, 0.0, static_cast<double>(bulge.size() - 1));
    depth = std::min(depth, bulge[static_cast<std::size_t>(step)] - side.distance(small));
  }
  return depth;
}

SheetSearch find_sheet(const Analysis& found, const Thumbnail& thumbnail, const Text& text) {
  constexpr double least_thumbnail_side = 32;
  // With less desk than this in view, nobody misses the crop.
  constexpr double noticeable_desk = 0.08;
  const Box picture = thumbnail.box();
  if (picture.shorter_side() < least_thumbnail_side) return {Finding::not_needed};
  const CellMap<Colour> ground = thumbnail.without_ink();
  const Perspective to_thumbnail = thumbnail.to_page.inverse();
  std::vector<Place> letters;
  for (const TextLine& line : text.lines) {
    // A few spots of a patterned desk may stand in a row by chance.
    constexpr std::size_t beyond_chance = 12;
    const auto is_on_paper = [&](const Glyph& letter) {
      const Ground kind =
          cell_at(found.grounds.kinds, letter.mark->box.centre() * (1.0 / found.cell_pixels()));
      return kind != Ground::outside && kind != Ground::picture;
    };
    const bool is_writing = line.letters.size() >= beyond_chance ||
                            2 * std::ranges::count_if(line.letters, is_on_paper) >= std::ssize(line.letters);
    if (!is_writing || !line.is_print()) continue;
    for (const Glyph& letter : line.letters) letters.push_back(to_thumbnail(letter.mark->box.centre()));
  }
  const std::vector<Place> on_paper = letters.empty() ? std::vector{picture.centre()} : letters;
  Place middle;
  for (const Place at : on_paper) middle = middle + at * (1.0 / static_cast<double>(on_paper.size()));
  const Colour paper = median_colour_at(ground, on_paper);
  const auto survey = [&](const std::function<bool(Place)>& is_member) {
    return survey_where(found, thumbnail, ground, grey_of(paper), is_member);
  };

  if (std::optional<Sheet> sheet = best_sheet(Edges(ground, middle, paper), thumbnail, letters)) {
    // The sheet's own edge may break up into marks that stand in a row.
    constexpr double on_the_edge = -1.5;
    const auto is_cut_off = [&](Place at) { return sheet->depth_of(thumbnail.to_page(at)) < on_the_edge; };
    if (std::ranges::none_of(letters, is_cut_off) &&
        is_on_a_desk(*sheet, survey([&](Place at) { return sheet->depth_of(at) > 0; }),
                     survey([&](Place at) { return sheet->depth_of(at) <= 0; }), !letters.empty()))
      return {Finding::done, std::move(sheet)};
    // So many edges around all the text are probably a sheet's, on a desk as light as itself.
    if (sheet->borders.size() == 3 && std::ranges::none_of(letters, is_cut_off)) return {Finding::unsure};
  }
  const Box inner = thumbnail.to_page(picture.grown(-picture.shorter_side() / 10));
  const Surroundings rim = survey([&](Place at) { return !inner.holds(at); });
  return {rim.desk * rim.area >= noticeable_desk ? Finding::unsure : Finding::not_needed};
}

}  // namespace pixkiln::page
