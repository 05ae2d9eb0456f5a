#include "tests/reference/panorama.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

namespace pixkiln::reference {
namespace {

// One number for each cell of a level, which goes on past the canvas unless that wraps.
class CanvasLevel {
 public:
  template <typename Value>
  CanvasLevel(Point its_size, bool its_wraps, Value value) : size(its_size), wraps(its_wraps) {
    for (int y = -rim; y < size.y + rim; ++y) {
      for (int x = -rim; x < size.x + rim; ++x) values_.push_back(value(x, y));
    }
  }

  template <typename Value>
  [[nodiscard]] CanvasLevel alike(Value value) const {
    return {size, wraps, value};
  }

  double operator()(int x, int y) const {
    if (wraps) x = (x % size.x + size.x) % size.x;
    if (x < -rim || y < -rim || x >= size.x + rim || y >= size.y + rim) return 0;
    return values_[(y + rim) * (size.x + 2 * rim) + x + rim];
  }

  [[nodiscard]] CanvasLevel reduced() const {
    return {{(size.x + 1) / 2, (size.y + 1) / 2}, wraps, [&](int x, int y) {
              double sum = 0;
              const int middle = static_cast<int>(x / shrink());
              for (int v = 2 * y - 2; v <= 2 * y + 3; ++v) {
                for (int u = middle - 4; u <= middle + 4; ++u) sum += (*this)(u, v) * tie(u, v, x, y);
              }
              return sum * shrink() / 2;
            }};
  }

  // The next coarser level's value at a cell of this one.
  [[nodiscard]] double from_above(const CanvasLevel& coarser, int x, int y) const {
    double sum = 0;
    const int middle = static_cast<int>(x * shrink());
    for (int v = y / 2 - 2; v <= y / 2 + 2; ++v) {
      for (int u = middle - 2; u <= middle + 2; ++u) sum += coarser(u, v) * tie(x, y, u, v);
    }
    return sum;
  }

  Point size;
  bool wraps;

 private:
  static constexpr int rim = 6;

  [[nodiscard]] double shrink() const { return wraps ? std::ceil(size.x / 2.0) / size.x : 0.5; }

  [[nodiscard]] double tie(int x, int y, int coarse_x, int coarse_y) const {
    const auto spline = [](double d) {
      const double rest = std::max(1.5 - std::abs(d), 0.0);
      return std::abs(d) < 0.5 ? 0.75 - d * d : rest * rest / 2;
    };
    return spline((x + 0.5) * shrink() - coarse_x - 0.5) * spline((y + 0.5) / 2 - coarse_y - 0.5);
  }

  std::vector<double> values_;
};

class SeamedCanvas {
 public:
  SeamedCanvas(const std::vector<PlacedLayer>& layers, const SeamedBlend& how)
      : layers_(layers),
        how_(how),
        pixels_{how.owners.shape.width, how.owners.shape.height},
        cells_{(pixels_.x + how.cell - 1) / how.cell, (pixels_.y + how.cell - 1) / how.cell},
        alpha_(layers[0].pixels.shape.channels - 1) {}

  [[nodiscard]] double value(int layer, int x, int y, int c) const {
    const auto& [pixels, corner] = layers_[layer];
    x -= corner.x;
    y -= corner.y;
    return x < 0 || y < 0 || x >= pixels.shape.width || y >= pixels.shape.height ? 0
                                                                                 : sample(pixels, x, y, c);
  }

  // For each layer, the change to one of its colours.
  [[nodiscard]] std::vector<CanvasLevel> changes(int c) const {
    std::vector<std::vector<CanvasLevel>> shares;
    std::vector<std::vector<CanvasLevel>> means;
    for (int layer = 0; layer < std::ssize(layers_); ++layer) {
      shares.push_back(pyramid([&](int x, int y) { return owner(x, y) == layer; }));
      const auto weights = pyramid([&](int x, int y) { return gap(layer, x, y, c).has_value(); });
      auto& mean = means.emplace_back(pyramid([&](int x, int y) { return gap(layer, x, y, c).value_or(0); }));
      for (int level = how_.levels; level > 0; --level) {
        mean[level] = mean[level].alike([&](int x, int y) {
          const double smooth = above(mean, level, x, y);
          const double weight = weights[level](x, y);
          return smooth + (mean[level](x, y) - smooth * weight) / std::max(weight, std::ldexp(1, -level - 4));
        });
      }
    }
    std::vector<CanvasLevel> blended = shares[0];
    for (int level = how_.levels; level > 0; --level) {
      blended[level] = blended[level].alike([&](int x, int y) {
        double sum = 0;
        double total = 1e-30;
        for (std::size_t i = 0; i < layers_.size(); ++i) {
          sum += shares[i][level](x, y) * (means[i][level](x, y) - above(means[i], level, x, y));
          total += shares[i][level](x, y);
        }
        return sum / total + above(blended, level, x, y);
      });
    }
    std::vector<CanvasLevel> changes;
    changes.reserve(means.size());
    for (const auto& mean : means) {
      changes.push_back(
          mean[0].alike([&](int x, int y) { return above(blended, 0, x, y) - above(mean, 0, x, y); }));
    }
    return changes;
  }

  [[nodiscard]] CanvasLevel opacity(int layer) const {
    return {cells_, how_.wraps, [&](int x, int y) {
              return (owner(x, y) >= layer || owner(x, y) < 0) && nearby(x, y).contains(layer);
            }};
  }

  [[nodiscard]] double at_pixel(const CanvasLevel& level, int x, int y) const {
    const auto place = [&](int i, int n) {
      const int cell = i / how_.cell;
      return cell + (i % how_.cell + 0.5) / std::min(how_.cell, n - cell * how_.cell) - 0.5;
    };
    const double u = place(x, pixels_.x);
    const double v = place(y, pixels_.y);
    const int left = static_cast<int>(std::floor(u));
    const int top = static_cast<int>(std::floor(v));
    return std::lerp(std::lerp(level(left, top), level(left + 1, top), u - left),
                     std::lerp(level(left, top + 1), level(left + 1, top + 1), u - left), v - top);
  }

 private:
  template <typename Value>
  [[nodiscard]] std::vector<CanvasLevel> pyramid(Value value) const {
    std::vector<CanvasLevel> levels{{cells_, how_.wraps, value}};
    for (int level = 0; level < how_.levels; ++level) levels.push_back(levels.back().reduced());
    return levels;
  }

  [[nodiscard]] double above(const std::vector<CanvasLevel>& levels, int level, int x, int y) const {
    return level == how_.levels ? 0 : levels[level].from_above(levels[level + 1], x, y);
  }

  [[nodiscard]] int owner(int x, int y) const {
    if (how_.wraps) x = (x + cells_.x) % cells_.x;
    if (x < 0 || y < 0 || x >= cells_.x || y >= cells_.y) return -1;
    return static_cast<int>(sample(how_.owners, x * how_.cell, y * how_.cell)) - 1;
  }

  [[nodiscard]] std::set<int> nearby(int x, int y) const {
    std::set<int> owners;
    for (int i = 0; i < 9; ++i) owners.insert(owner(x + i % 3 - 1, y + i / 3 - 1));
    owners.erase(-1);
    return owners;
  }

  [[nodiscard]] std::optional<double> whole_mean(int layer, int x, int y, int c) const {
    double sum = 0;
    int count = 0;
    for (int v = y * how_.cell; v < std::min((y + 1) * how_.cell, pixels_.y); ++v) {
      for (int u = x * how_.cell; u < std::min((x + 1) * how_.cell, pixels_.x); ++u, ++count) {
        if (value(layer, u, v, alpha_) == 0) return std::nullopt;
        sum += value(layer, u, v, c);
      }
    }
    return count == 0 ? std::nullopt : std::optional(sum / count);
  }

  [[nodiscard]] std::optional<double> gap(int layer, int x, int y, int c) const {
    const auto own = whole_mean(layer, x, y, c);
    if (!own || !nearby(x, y).contains(layer)) return std::nullopt;
    double sum = 0;
    int count = 0;
    for (const int other : nearby(x, y)) {
      const auto mean = whole_mean(other, x, y, c);
      sum += mean.value_or(0);
      count += mean ? 1 : 0;
    }
    return count < 2 ? std::nullopt : std::optional(*own - sum / count);
  }

  const std::vector<PlacedLayer>& layers_;
  SeamedBlend how_;
  Point pixels_;
  Point cells_;
  int alpha_;
};

}  // namespace

HostImage blend_along_seams(const std::vector<PlacedLayer>& layers, const SeamedBlend& how) {
  const SeamedCanvas canvas(layers, how);
  const Shape& kind = layers[0].pixels.shape;
  const int alpha = kind.channels - 1;
  std::vector<std::vector<CanvasLevel>> changes;
  changes.reserve(alpha);
  for (int c = 0; c < alpha; ++c) changes.push_back(canvas.changes(c));
  std::vector<CanvasLevel> opacities;
  opacities.reserve(layers.size());
  for (int layer = 0; layer < std::ssize(layers); ++layer) opacities.push_back(canvas.opacity(layer));

  const Shape shape{how.owners.shape.width, how.owners.shape.height, kind.channels, kind.type};
  return paint(shape, [&](int x, int y, int c) {
    std::optional<double> result;
    for (int layer = 0; layer < std::ssize(layers); ++layer) {
      if (canvas.value(layer, x, y, alpha) == 0) continue;
      double own = canvas.value(layer, x, y, c);
      if (c == alpha) {
        own = std::max(own, result.value_or(0));
      } else {
        own += canvas.at_pixel(changes[c][layer], x, y);
        if (result) own = std::lerp(*result, own, canvas.at_pixel(opacities[layer], x, y));
      }
      result = saturate(own, kind.type);
    }
    return result.value_or(0);
  });
}

}  // namespace pixkiln::reference
