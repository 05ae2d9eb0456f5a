#include "ops/page/geometry/edges.hpp"

#include <numbers>
#include <span>

namespace pixkiln::page {
namespace {

// Lightness and two hues, in logarithms, so that a shadow changes neither an edge's contrast nor a hue.
using Tone = std::array<float, 3>;

Tone tone_of(const Colour& colour) {
  static const auto logarithms = [] {
    // Keeps the noise of what is nearly black from passing for contrast.
    constexpr float flare = 24;
    std::array<float, 256> table{};
    for (int value = 0; value < 256; ++value) table[value] = std::log(value + flare);
    return table;
  }();
  const float red = logarithms[colour[0]];
  const float green = logarithms[colour[1]];
  const float blue = logarithms[colour[2]];
  return {(red + 2 * green + blue) / 4, (red - blue) / 2, (2 * green - red - blue) / 4};
}

bool is_like_paper(const Tone& tone, const Tone& paper) {
  // A deep shadow leaves a third of the light, and the sky or a lamp tints it.
  constexpr double deepest_shadow = 1.0;
  constexpr double widest_hue = 0.13;
  return tone[0] > paper[0] - deepest_shadow && std::abs(tone[1] - paper[1]) < widest_hue &&
         std::abs(tone[2] - paper[2]) < widest_hue;
}

struct Gradient {
  Place across;
  double contrast = 0;
  int channel = 0;
};

// Sobel's, of the channel that changes most.
CellMap<Gradient> gradients_of(const CellMap<Tone>& tones) {
  CellMap<Gradient> gradients(tones.width, tones.height);
  for_each_cell({1, 1, tones.width - 2, tones.height - 2}, [&](Point at) {
    Gradient& steepest = gradients[at];
    for (int channel = 0; channel < 3; ++channel) {
      const auto tone = [&](int x, int y) { return tones[{at.x + x, at.y + y}][channel]; };
      const float falling = tone(1, 1) - tone(-1, -1);
      const float rising = tone(1, -1) - tone(-1, 1);
      const Place change{(falling + rising + 2 * (tone(1, 0) - tone(-1, 0))) / 4,
                         (falling - rising + 2 * (tone(0, 1) - tone(0, -1))) / 4};
      if (change.dot(change) > steepest.contrast) steepest = {change, change.dot(change), channel};
    }
    steepest.contrast = std::sqrt(steepest.contrast);
  });
  return gradients;
}

// An edge within 20 degrees of a side runs along it.
constexpr double alongside = 0.94;

}  // namespace

Place Side::meets(const Side& other) const {
  return at(-other.distance(at(0)) / other.outward.dot(along()));
}

Edges::Edges(const CellMap<Colour>& ground, Place inside, const Colour& paper)
    : index_(ground.width, ground.height, -1), inside_(inside) {
  // White paper on a white desk differs by little more than the first.
  constexpr double least_contrast = 0.012;
  constexpr double strong_contrast = 0.3;
  // The part of its contrast that an edge gains within two pixels of its middle. A shadow's is softer.
  constexpr double least_sharpness = 0.55;
  CellMap<Tone> tones(ground.width, ground.height);
  std::ranges::transform(ground.cells, tones.cells.begin(), tone_of);
  const Tone paper_tone = tone_of(paper);
  const CellMap<Gradient> gradients = gradients_of(tones);
  for_each_cell(ground.area(), [&](Point cell) {
    const Gradient& own = gradients[cell];
    if (own.contrast < least_contrast) return;
    const Place at{cell.x + 0.5, cell.y + 0.5};
    const Place outward = own.across * ((own.across.dot(at - inside) > 0 ? 1 : -1) / own.contrast);
    const double before = cell_at(gradients, at - outward).contrast;
    const double after = cell_at(gradients, at + outward).contrast;
    if (own.contrast <= before || own.contrast < after) return;
    const auto step = [&](double reach, int channel) {
      return cell_at(tones, at - outward * reach)[channel] - cell_at(tones, at + outward * reach)[channel];
    };
    if (std::abs(step(2, own.channel)) < least_sharpness * std::abs(step(6, own.channel))) return;
    if (!is_like_paper(cell_at(tones, at - outward * 3), paper_tone)) return;
    // A faint edge counts too, but a strong one wins, and so does one that is lighter inside.
    const double weight =
        0.6 + 0.3 * std::min(own.contrast / strong_contrast, 1.0) + (step(2, 0) > 0 ? 0.1 : 0);
    index_[cell] = static_cast<int>(edges_.size());
    edges_.push_back(
        {at + outward * ((after - before) / (2 * (2 * own.contrast - before - after))), outward, weight});
  });
}

const Edges::Edge* Edges::edge_at(Place at, Place outward, double least_cosine) const {
  if (!Box{0, 0, 1.0 * index_.width, 1.0 * index_.height}.holds(at)) return nullptr;
  const int index = cell_at(index_, at);
  return index >= 0 && edges_[index].outward.dot(outward) >= least_cosine ? &edges_[index] : nullptr;
}

double Edges::support(const Side& side, double position) const {
  double best = 0;
  for (const double out : {-1.4, -0.7, 0.0, 0.7, 1.4}) {
    if (const Edge* edge = edge_at(side.at(position, out), side.outward, alongside))
      best = std::max(best, edge->weight);
  }
  return best;
}

Side Edges::fitted(Side side) const {
  for (const double reach : {2.0, 1.5, 1.0}) {
    std::vector<Place> near;
    Place sum;
    for (const Edge& edge : edges_) {
      if (std::abs(side.distance(edge.at)) > reach || edge.outward.dot(side.outward) < alongside) continue;
      near.push_back({side.along().dot(edge.at), side.distance(edge.at)});
      sum = sum + edge.at;
    }
    if (near.empty()) break;
    const Place outward = side.outward - side.along() * slope_through(near);
    side.outward = outward * (1 / outward.length());
    side.offset = side.outward.dot(sum) / static_cast<double>(near.size());
  }
  return side;
}

// Hough's transform, in which an edge votes only for directions near its own.
std::vector<Side> Edges::likely_sides() const {
  constexpr int directions = 720;
  constexpr int spread = 12;
  constexpr std::size_t most_sides = 48;
  constexpr double shortest_side = 0.06;
  constexpr double per_direction = 2 * std::numbers::pi / directions;
  std::vector<Place> outwards(directions);
  for (int way = 0; way < directions; ++way)
    outwards[way] = {std::cos(way * per_direction), std::sin(way * per_direction)};
  CellMap<float> votes(index_.width + index_.height + 2, directions);
  for (const Edge& edge : edges_) {
    const auto own =
        static_cast<int>(std::lround(std::atan2(edge.outward.y, edge.outward.x) / per_direction));
    for (int near = own - spread; near <= own + spread; ++near) {
      const int way = (near + directions) % directions;
      const double distance = outwards[way].dot(edge.at - inside_);
      if (distance < 0 || distance >= votes.width - 1) continue;
      for (const int bin : {0, 1})
        votes[{static_cast<int>(distance) + bin, way}] += static_cast<float>(edge.weight * edge.weight);
    }
  }
  std::vector<Point> peaks;
  const double least_votes = shortest_side * std::max(index_.width, index_.height) / 2;
  for_each_cell(votes.area(), [&](Point at) {
    if (votes[at] >= least_votes) peaks.push_back(at);
  });
  std::ranges::stable_sort(peaks, std::greater{}, [&](Point at) { return votes[at]; });
  std::vector<Point> taken;
  std::vector<Side> sides;
  for (const Point peak : peaks) {
    const auto is_same = [&](Point other) {
      const int turn = std::min(std::abs(other.y - peak.y), directions - std::abs(other.y - peak.y));
      return turn <= spread / 2 && std::abs(other.x - peak.x) <= 3 + turn;
    };
    if (std::ranges::any_of(taken, is_same)) continue;
    taken.push_back(peak);
    sides.push_back(fitted({outwards[peak.y], outwards[peak.y].dot(inside_) + peak.x}));
    if (sides.size() == most_sides) break;
  }
  return sides;
}

// The path that collects the most edges, by dynamic programming.
std::vector<double> Edges::trace(const Side& side, double from, double to) const {
  constexpr double within_45_degrees = 0.7;
  // Against an edge's weight. Where there is no edge, the path stays straight and near the side.
  constexpr double cost_of_step = 0.3;
  constexpr double cost_of_distance = 0.004;
  const int steps = std::max(static_cast<int>(to - from), 0) + 1;
  const int reach = steps / 6 + 1;
  CellMap<double> gains(2 * reach + 1, steps);
  const auto best_before = [&](Point at) {
    Point best{at.x, at.y - 1};
    const auto gain = [&](Point before) { return gains[before] - cost_of_step * std::abs(before.x - at.x); };
    for (const int x : {std::max(at.x - 1, 0), std::min(at.x + 1, 2 * reach)}) {
      if (gain({x, at.y - 1}) > gain(best)) best.x = x;
    }
    return std::pair(best.x, gain(best));
  };
  for_each_cell(gains.area(), [&](Point at) {
    double own = 0;
    for (const double half : {-0.5, 0.5}) {
      const Edge* edge = edge_at(side.at(from + at.y, at.x - reach + half), side.outward, within_45_degrees);
      if (edge != nullptr) own = std::max(own, edge->weight);
    }
    gains[at] = own - cost_of_distance * std::abs(at.x - reach) + (at.y > 0 ? best_before(at).second : 0);
  });
  const auto last = std::span(gains.cells).last(gains.width);
  int column = static_cast<int>(std::ranges::max_element(last) - last.begin());
  std::vector<double> path(steps);
  for (int step = steps - 1; step >= 0; --step) {
    path[step] = column - reach;
    if (step > 0) column = best_before({column, step}).first;
  }
  return path;
}

}  // namespace pixkiln::page
