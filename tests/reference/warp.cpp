#include "tests/reference/warp.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace pixkiln::reference {
namespace {

std::optional<int> index_by_border(int i, int n, Border border) {
  if (i >= 0 && i < n) return i;
  if (border == Border::constant) return std::nullopt;
  if (border == Border::replicate || n == 1) return std::clamp(i, 0, n - 1);
  if (border == Border::wrap) return (i % n + n) % n;
  const int repeated = border == Border::reflect ? 1 : 0;
  while (i < 0 || i >= n) i = i < 0 ? -i - repeated : 2 * n - 2 + repeated - i;
  return i;
}

// Of a pixel that lies `offset` after the place.
double tap_weight(double offset, Sampling sampling) {
  const double d = std::abs(offset);
  if (sampling == Sampling::nearest) return offset > -0.5 && offset <= 0.5 ? 1 : 0;
  if (sampling == Sampling::bilinear) return std::max(1 - d, 0.0);
  constexpr double a = -0.75;
  if (d <= 1) return (a + 2) * d * d * d - (a + 3) * d * d + 1;
  return d < 2 ? a * d * d * d - 5 * a * d * d + 8 * a * d - 4 * a : 0;
}

double sample_place(const PixelView& pixels, std::array<double, 2> place, int c,
                    const RemapOptions& options) {
  const double outside = options.value.empty() ? 0 : options.value[c];
  if (std::isnan(place[0]) || std::isnan(place[1])) return outside;
  for (double& along : place) along = std::nearbyint(std::clamp(along, -0x1p22, 0x1p22) * 128) / 128;
  const int left = static_cast<int>(std::floor(place[0])) - 1;
  const int top = static_cast<int>(std::floor(place[1])) - 1;
  double sum = 0;
  for (int y = top; y < top + 4; ++y) {
    const double down = tap_weight(y - place[1], options.sampling);
    for (int x = left; x < left + 4 && down != 0; ++x) {
      const std::optional<int> column = index_by_border(x, pixels.shape.width, options.border);
      const std::optional<int> row = index_by_border(y, pixels.shape.height, options.border);
      sum += down * tap_weight(x - place[0], options.sampling) *
             (column && row ? sample(pixels, *column, *row, c) : outside);
    }
  }
  return pixels.shape.type == Sample::f32 ? sum : saturate(std::floor(sum + 0.5), pixels.shape.type);
}

}  // namespace

PlaceOf places_by_matrix(const std::vector<std::vector<double>>& matrix) {
  return [matrix](int x, int y) {
    const auto along = [&](int row) { return matrix[row][0] * x + matrix[row][1] * y + matrix[row][2]; };
    const double w = along(2) > 0 ? along(2) : std::nan("");
    return std::array{along(0) / w, along(1) / w};
  };
}

PlaceOf places_by_mesh(const PixelView& mesh, int width, int height) {
  return [=](int x, int y) {
    const double u = x * (mesh.shape.width - 1.0) / std::max(width - 1, 1);
    const double v = y * (mesh.shape.height - 1.0) / std::max(height - 1, 1);
    std::array<double, 2> place{};
    for (const double row : {std::floor(v), std::floor(v) + 1}) {
      for (const double column : {std::floor(u), std::floor(u) + 1}) {
        const double weight = (1 - std::abs(row - v)) * (1 - std::abs(column - u));
        for (int c = 0; c < 2 && weight > 0; ++c)
          place.at(c) += weight * sample(mesh, static_cast<int>(column), static_cast<int>(row), c);
      }
    }
    return place;
  };
}

HostImage sample_places(const PixelView& pixels, const PlaceOf& place_of, const RemapOptions& options) {
  return paint({options.width, options.height, pixels.shape.channels, pixels.shape.type},
               [&](int x, int y, int c) { return sample_place(pixels, place_of(x, y), c, options); });
}

}  // namespace pixkiln::reference
