#include "ops/fusion/registration.hpp"

#include <numbers>

#include "ops/fusion/match_tiles.cl.hpp"
#include "pixkiln/warp.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln::fusion {
namespace {

using Place = std::complex<double>;

// The sums of match_tiles.cl. The slopes are four times those of the mean of both pictures.
struct TileMatch {
  int slope_xx, slope_xy, slope_yy;
  int pull_x, pull_y;
  int fixed_squared, product, moved_squared;

  [[nodiscard]] bool is_comparable() const {
    // A third of the strength that features have in a textured part.
    constexpr int least_energy = 10 * 10 * tile_side * tile_side;
    return std::min(fixed_squared, moved_squared) >= least_energy && slope_xx + slope_yy > 0;
  }
  [[nodiscard]] double correlation() const {
    return product / std::sqrt(1.0 * fixed_squared * moved_squared);
  }
  // The tile's own shift is the one whose stiffness() equals this.
  [[nodiscard]] Place pull() const { return 4.0 * Place(pull_x, pull_y); }
  [[nodiscard]] Place stiffness(Place shift) const {
    return {slope_xx * shift.real() + slope_xy * shift.imag(),
            slope_xy * shift.real() + slope_yy * shift.imag()};
  }
  // In pixels, across the tile's edges: along them nothing can be told.
  [[nodiscard]] double distance_from(Place shift) const {
    return std::abs(pull() - stiffness(shift)) / (slope_xx + slope_yy);
  }
};

struct Tile {
  // From the picture's centre.
  Place place;
  TileMatch match;
};

Place centre_of(const Shape& shape) {
  return {(shape.width - 1) / 2.0, (shape.height - 1) / 2.0};
}

graph::Int2 count_tiles(const Shape& shape) {
  return {(shape.width - 2) / tile_side, (shape.height - 2) / tile_side};
}

std::vector<Tile> comparable_tiles(const Image& fixed, const Image& moved) {
  const auto [columns, rows] = count_tiles(fixed.shape());
  const Shape spans_of_tiles{columns * tile_side, rows};
  const std::size_t count = static_cast<std::size_t>(columns) * rows;
  const auto launch = [&](runtime::Device& device, std::span<const graph::Surface> inputs) {
    const graph::Spans spans = graph::spans_for(device, tile_side);
    const runtime::BufferPtr sums = device.allocate(count * sizeof(TileMatch));
    device.launch(graph::start_program(device, "match_tiles", spans).add(kernels::match_tiles),
                  graph::span_grid(device, spans, spans_of_tiles),
                  runtime::Arguments(inputs[0], inputs[1], graph::size_of(spans_of_tiles), sums));
    return runtime::fetch<TileMatch>(device, sums, count);
  };
  std::vector<Tile> tiles;
  const Place first = Place(1, 1) * ((tile_side + 1) / 2.0) - centre_of(fixed.shape());
  for (int number = 0; const TileMatch& match : graph::measure({fixed, moved}, launch)) {
    const auto [row, column] = std::div(number++, columns);
    if (match.is_comparable()) tiles.push_back({first + Place(column * tile_side, row * tile_side), match});
  }
  return tiles;
}

double dot(Place a, Place b) {
  return a.real() * b.real() + a.imag() * b.imag();
}

// Each row ends in its right-hand side. The matrix is positive definite, so it needs no pivoting.
std::array<double, 4> solve(std::array<std::array<double, 5>, 4> rows) {
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t other = 0; other < 4; ++other) {
      const double factor = other == i ? 0 : rows[other][i] / rows[i][i];
      for (std::size_t j = 0; j < 5; ++j) rows[other][j] -= factor * rows[i][j];
    }
  }
  return {rows[0][4] / rows[0][0], rows[1][4] / rows[1][1], rows[2][4] / rows[2][2], rows[3][4] / rows[3][3]};
}

// The shift at a place p is factor * p + shift. Tiles that move otherwise, such as a passer-by, lose weight.
Similarity fit_shifts(std::span<const Tile> tiles, double radius) {
  constexpr int rounds = 3;
  constexpr double tolerated_pixels = 0.25;
  // Keeps a motion that no tile can see at 0, such as one along parallel lines.
  constexpr double damping = 1e-4;
  Similarity fit{0, 0};
  for (int round = 0; round < rounds; ++round) {
    std::array<std::array<double, 5>, 4> rows{};
    for (const auto& [place, match] : tiles) {
      const double likeness = std::max(match.correlation(), 0.0);
      const double apart =
          round == 0 ? 0 : match.distance_from(fit.factor * place + fit.shift) / tolerated_pixels;
      const double weight = likeness * likeness / (1 + apart * apart);
      const std::array<Place, 4> moves{1, Place(0, 1), place / radius, Place(0, 1) * place / radius};
      for (std::size_t i = 0; i < 4; ++i) {
        const Place resistance = weight * match.stiffness(moves[i]);
        for (std::size_t j = 0; j < 4; ++j) rows[i][j] += dot(resistance, moves[j]);
        rows[i][4] += weight * dot(moves[i], match.pull());
      }
    }
    const double least = damping * (rows[0][0] + rows[1][1]) + 1;
    for (std::size_t i = 0; i < 4; ++i) rows[i][i] += least;
    const std::array<double, 4> amounts = solve(rows);
    fit = {Place(amounts[2], amounts[3]) / radius, Place(amounts[0], amounts[1])};
  }
  return fit;
}

void judge(std::span<const Tile> tiles, Refinement& refinement) {
  // Unrelated tiles hardly ever reach the first, and those that are a pixel or two apart still reach the
  // second.
  constexpr double agreeing_correlation = 0.7;
  constexpr double like_correlation = 0.3;
  std::vector<float> distances;
  refinement.comparable = static_cast<int>(tiles.size());
  for (const Tile& tile : tiles) {
    refinement.agreeing += tile.match.correlation() > agreeing_correlation ? 1 : 0;
    if (tile.match.correlation() > like_correlation)
      distances.push_back(static_cast<float>(tile.match.distance_from(0)));
  }
  refinement.misfit = panorama::median_of(distances);
}

// Without their offset, row after row. `motion` says where each lies in `picture`.
std::vector<std::int16_t> turned_features(const HostImage& picture, const Similarity& motion) {
  const Shape& shape = picture.shape();
  std::vector<std::int16_t> values;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      const Place from = motion.factor * Place(x, y) + motion.shift;
      const long u = std::lround(from.real());
      const long v = std::lround(from.imag());
      const bool inside = u >= 0 && u < shape.width && v >= 0 && v < shape.height;
      values.push_back(
          static_cast<std::int16_t>(inside ? picture.row(static_cast<int>(v))[u] - no_feature : 0));
    }
  }
  return values;
}

// Of every other row, which is enough for smooth features.
double correlate(std::span<const std::int16_t> a, std::span<const std::int16_t> b, const Shape& shape,
                 Point shift) {
  std::int64_t sum = 0;
  for (int y = std::max(-shift.y, 0); y < std::min(shape.height, shape.height - shift.y); y += 2) {
    for (int x = std::max(-shift.x, 0); x < std::min(shape.width, shape.width - shift.x); ++x)
      sum += std::int64_t{a[y * shape.width + x]} * b[(y + shift.y) * shape.width + x + shift.x];
  }
  return static_cast<double>(sum);
}

}  // namespace

Guess search_motion(const HostImage& fixed, const HostImage& other) {
  // At the rim of a picture this small, half a step is about a pixel.
  constexpr double angle_step = 4 * std::numbers::pi / 180;
  constexpr int furthest = 20;
  const Shape& shape = fixed.shape();
  const Point reach{std::min(shape.width / 3, furthest), std::min(shape.height / 3, furthest)};
  const std::vector<std::int16_t> a = turned_features(fixed, {});
  Guess best;
  for (const int steps : {0, -1, 1, -2, 2}) {
    const Place factor = std::polar(1.0, steps * angle_step);
    const Similarity turn{factor, centre_of(shape) * (1.0 - factor)};
    const std::vector<std::int16_t> b = turned_features(other, turn);
    const double most = std::sqrt(correlate(a, a, shape, {}) * correlate(b, b, shape, {})) + 1;
    for (int y = -reach.y; y <= reach.y; ++y) {
      for (int x = -reach.x; x <= reach.x; ++x) {
        const double score = correlate(a, b, shape, {x, y}) / most;
        if (score > best.score) best = {turn.after({1, Place(x, y)}), score};
      }
    }
  }
  return best;
}

Refinement refine_motion(const Image& fixed, const Image& other, const Similarity& start) {
  constexpr int most_steps = 12;
  constexpr double settled_pixels = 0.01;
  const auto [columns, rows] = count_tiles(fixed.shape());
  Refinement refinement{start, columns * rows};
  if (refinement.tiles <= 0) return refinement;
  const Place centre = centre_of(fixed.shape());
  const double radius = std::abs(centre);
  std::vector<Tile> tiles;
  for (int step = 0; step < most_steps; ++step) {
    tiles = comparable_tiles(
        fixed, warp(other, {.matrix = refinement.motion.matrix(), .value = {no_feature}, .inverse = true}));
    const Similarity shifts = fit_shifts(tiles, radius);
    refinement.motion = refinement.motion.after({1.0 + shifts.factor, shifts.shift - shifts.factor * centre});
    if (std::abs(shifts.factor) * radius + std::abs(shifts.shift) < settled_pixels) break;
  }
  judge(tiles, refinement);
  return refinement;
}

}  // namespace pixkiln::fusion
