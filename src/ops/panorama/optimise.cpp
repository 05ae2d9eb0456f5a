// Two neighbours at a time trade the cells that both have, by a minimum cut (Kwatra et al., "Graphcut
// Textures"; the swap moves of Boykov, Veksler and Zabih).

#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "ops/panorama/min_cut.hpp"
#include "ops/panorama/seams.hpp"

namespace pixkiln::panorama {
namespace {

// A seam's cost for one cell, midway between layers that agree.
constexpr float plain_cost = 256;
// More at a layer's edge, where there is no room to fade.
constexpr int edge_cost = 16 * 256;
// For each cell of a seam's length, about 2.5 times what it costs to give half an overlap to the layer that
// lies less deep there. Lenses are sharpest in the middle.
constexpr float shallow_cost = 48 * 256;

// How two layers differ all over. The corrections take that away, so a seam need not avoid it.
struct ExposureGap {
  ExposureGap(const Survey& first, const Survey& second) {
    std::array<std::vector<float>, 3> offsets;
    std::array<std::vector<float>, 3> ratios;
    sample_overlap(first, second, [&](const Colour& a, const Colour& b) {
      for (int c = 0; c < 3; ++c) {
        offsets[c].push_back(b[c] - a[c]);
        if (a[c] + b[c] > 0) ratios[c].push_back((b[c] - a[c]) / (a[c] + b[c]));
      }
    });
    for (int c = 0; c < 3; ++c) {
      offset[c] = median_of(offsets[c]);
      ratio[c] = median_of(ratios[c]);
    }
  }

  // What neither an offset nor a gain explains.
  [[nodiscard]] float rest(const Colour& a, const Colour& b) const {
    float after_offset = 0;
    float after_gain = 0;
    for (int c = 0; c < 3; ++c) {
      after_offset = std::max(after_offset, std::abs(b[c] - a[c] - offset[c]));
      after_gain = std::max(after_gain, std::abs(b[c] - a[c] - ratio[c] * (a[c] + b[c])));
    }
    return std::min(after_offset, after_gain);
  }

  Colour offset{};
  Colour ratio{};
};

class SeamOptimiser {
 public:
  SeamOptimiser(std::span<const Survey> layers, float unit, Seams& seams)
      : layers_(layers), unit_(unit), owners_(seams.owners), midway_(seams.owners), depths_(seams.depths) {}

  // Returns whether any seam moved.
  bool sweep() {
    const std::vector<Pair> meeting = meeting_layers(owners_);
    share_out(meeting.size(), [&](std::size_t i) { costs(meeting[i].first, meeting[i].second); });
    bool moved = false;
    for (std::vector<Pair>& round : in_rounds(meeting)) {
      std::erase_if(round, [&](const Pair& pair) { return settled_.contains(pair); });
      std::vector<std::vector<Point>> trades(round.size());
      share_out(round.size(),
                [&](std::size_t i) { trades[i] = best_trade(round[i].first, round[i].second); });
      for (std::size_t i = 0; i < round.size(); ++i) {
        if (!trades[i].empty()) moved = true;
        hand_over(round[i], trades[i]);
      }
    }
    return moved;
  }

 private:
  using Pair = std::pair<int, int>;
  struct KnownCosts {
    std::once_flag made;
    Grid<int> costs;
  };

  [[nodiscard]] Window overlap_of(const Pair& pair) const {
    return {shared_area(layers_[pair.first].window.area, layers_[pair.second].window.area),
            owners_.window.period};
  }

  // Whether the owners of these cells matter to the pair's seam.
  [[nodiscard]] bool depends_on(const Pair& pair, const Rect& cells) const {
    return has_area(shared_area(overlap_of(pair).grown(1).area, cells));
  }

  // The pairs of one round can trade side by side. Each comes after all earlier ones that it depends on.
  [[nodiscard]] std::vector<std::vector<Pair>> in_rounds(const std::vector<Pair>& pairs) const {
    std::vector<std::vector<Pair>> rounds;
    for (const Pair& pair : pairs) {
      const auto matters = [&](const Pair& other) { return depends_on(pair, overlap_of(other).area); };
      std::size_t round = rounds.size();
      while (round > 0 && std::ranges::none_of(rounds[round - 1], matters)) --round;
      if (round == rounds.size()) rounds.emplace_back();
      rounds[round].push_back(pair);
    }
    return rounds;
  }

  // Gives each of the cells to the other one of the pair.
  void hand_over(const Pair& pair, std::span<const Point> cells) {
    Rect change;
    for (const auto& [x, y] : cells) {
      owners_.at(x, y) = static_cast<std::uint16_t>(owners_(x, y) == pair.first ? pair.second : pair.first);
      change = has_area(change) ? enclose(change, {x, y, 1, 1}) : Rect{x, y, 1, 1};
    }
    if (!cells.empty()) std::erase_if(settled_, [&](const Pair& other) { return depends_on(other, change); });
    settled_.insert(pair);
  }

  [[nodiscard]] Grid<float> mismatch(int first, int second, const Window& both) const {
    constexpr float glaring = 255;
    const ExposureGap gap(layers_[first], layers_[second]);
    Grid<float> steps(both);
    both.share_each([&](int x, int y, std::size_t at) {
      const Cell& a = layers_[first](x, y);
      const Cell& b = layers_[second](x, y);
      if (a.cover == Cover::whole && b.cover == Cover::whole)
        steps.values[at] = std::min(glaring, gap.rest(a.colour, b.colour) / unit_);
    });
    return steps;
  }

  // Of a seam between the two layers, for each cell beside it; 0 where they cannot both be.
  [[nodiscard]] Grid<int> find_costs(int first, int second) const {
    const Window both = overlap_of({first, second});
    const Grid<float> steps = mismatch(first, second, both);
    Grid<int> made(both);
    both.share_each([&](int x, int y, std::size_t at) {
      const float a = depths_[first](x, y);
      const float b = depths_[second](x, y);
      if (a == 0 || b == 0) return;
      // Fading across the seam reaches the cells around.
      float around = 0;
      for (const auto& [u, v] : four_neighbours) around = std::max(around, steps(x + u, y + v));
      const float seen = (steps.values[at] + around) / 2;
      const float off_centre = std::abs(a - b) / (a + b);
      made.values[at] = static_cast<int>(plain_cost * (1 + 2 * off_centre + 2 * seen + seen * seen / 4));
    });
    return made;
  }

  // Thread-safe.
  const Grid<int>& costs(int first, int second) {
    const Pair pair = std::minmax(first, second);
    std::unique_lock lock(known_mutex_);
    KnownCosts& known = known_[pair];
    lock.unlock();
    std::call_once(known.made, [&] { known.costs = find_costs(pair.first, pair.second); });
    return known.costs;
  }

  // The cells that had better change hands.
  std::vector<Point> best_trade(int first, int second) {
    const Grid<int>& own_costs = costs(first, second);
    const Rect area = own_costs.window.area;
    const Point period = own_costs.window.period;
    Grid<CutCell> cells({{0, 0, area.width, area.height}, period});
    if (area.width != period.x) cells.window.period.x = 0;
    if (area.height != period.y) cells.window.period.y = 0;

    Grid<std::uint8_t> open(own_costs.window);
    Sides before(cells.values.size());
    open.window.share_each([&](int x, int y, std::size_t at) {
      const int owner = owners_(x, y);
      before[at] = owner == first ? 1 : 0;
      open.values[at] =
          (owner == first || owner == second) && depths_[first](x, y) > 0 && depths_[second](x, y) > 0;
    });
    open.window.share_each([&](int x, int y, std::size_t at) {
      if (open.values[at] == 0) return;
      const float deepest = depths_[midway_(x, y)](x, y);
      cells.values[at].pull = static_cast<int>(shallow_cost * (depths_[first](x, y) - depths_[second](x, y)) /
                                               (deepest * deepest));
      for (int way = 0; way < 4; ++way) {
        const Point next{x + four_neighbours[way].x, y + four_neighbours[way].y};
        const auto across = [&](const Grid<int>& of) {
          const auto [less, more] = std::minmax(of(x, y), of(next.x, next.y));
          return less == 0 ? 2 * more + edge_cost : less + more;
        };
        if (open(next.x, next.y) != 0) {
          if (way < 2) cells.values[at].bonds[way] = across(own_costs);
        } else if (const int other = owners_(next.x, next.y); other != nobody) {
          if (other != second) cells.values[at].pull += across(costs(second, other));
          if (other != first) cells.values[at].pull -= across(costs(first, other));
        }
      }
    });

    const Sides after = cheapest_cut(cells);
    if (cost_of(cells, after) >= cost_of(cells, before)) return {};
    std::vector<Point> traded;
    open.window.for_each([&](int x, int y, std::size_t at) {
      if (open.values[at] != 0 && after[at] != before[at]) traded.push_back({x, y});
    });
    return traded;
  }

  std::span<const Survey> layers_;
  float unit_;
  Owners& owners_;
  const Owners midway_;
  const std::vector<Grid<float>>& depths_;
  std::set<Pair> settled_;
  std::mutex known_mutex_;
  std::map<Pair, KnownCosts> known_;
};

}  // namespace

void optimise_seams(std::span<const Survey> layers, float unit, Seams& seams) {
  // Later sweeps only tidy the places where three layers meet.
  constexpr int most_sweeps = 3;
  SeamOptimiser optimiser(layers, unit, seams);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    if (!optimiser.sweep()) break;
  }
}

}  // namespace pixkiln::panorama
