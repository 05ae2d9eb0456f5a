#include "tests/reference/fusion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pixkiln::reference {
namespace fusion_model {

struct Plane {
  Plane(int its_width, int its_height)
      : width(its_width), height(its_height), values(static_cast<std::size_t>(width) * height) {}

  float& at(int x, int y) { return values[static_cast<std::size_t>(y) * width + x]; }
  [[nodiscard]] float at(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }

  int width;
  int height;
  std::vector<float> values;
};

template <typename Value>
Plane plane_of(int width, int height, Value value) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.at(x, y) = static_cast<float>(value(x, y));
  }
  return plane;
}

template <typename Combine>
Plane combined(Plane a, const Plane& b, Combine combine) {
  std::ranges::transform(a.values, b.values, a.values.begin(), combine);
  return a;
}

// These two filter along x and transpose, so that a second call does y.
Plane sums_along(const Plane& plane, bool wraps) {
  return plane_of(plane.height, (plane.width + 1) / 2, [&](int y, int x) {
    constexpr std::array<float, 5> taps{1, 4, 6, 4, 1};
    float sum = 0;
    for (int i = 0; i < 5; ++i) {
      const int u = wraps ? (2 * x + i - 2 + 2 * plane.width) % plane.width : 2 * x + i - 2;
      if (u >= 0 && u < plane.width) sum += taps.at(i) * plane.at(u, y);
    }
    return sum;
  });
}

Plane doubled_along(const Plane& plane, int width, bool wraps) {
  return plane_of(plane.height, width, [&](int y, int x) {
    const auto at = [&](int u) {
      return plane.at(wraps ? (u + plane.width) % plane.width : std::clamp(u, 0, plane.width - 1), y);
    };
    const int u = x / 2;
    return x % 2 == 0 ? (at(u - 1) + 6 * at(u) + at(u + 1)) / 8 : (at(u) + at(u + 1)) / 2;
  });
}

struct Pyramids {
  int levels;
  bool across;
  bool down;

  // `values` is 0 where `present` is.
  [[nodiscard]] std::vector<Plane> gaussian(const Plane& values, Plane present) const {
    std::vector<Plane> result{values};
    while (std::ssize(result) < levels) {
      present = sums_along(sums_along(present, across), down);
      result.push_back(combined(sums_along(sums_along(result.back(), across), down), present,
                                [](float sum, float weight) { return weight > 0 ? sum / weight : 0; }));
      for (float& value : present.values) value = value > 0 ? 1 : 0;
    }
    return result;
  }

  [[nodiscard]] Plane expanded(const Plane& coarser, const Plane& finer) const {
    return doubled_along(doubled_along(coarser, finer.width, across), finer.height, down);
  }
};

double white_in(Sample type) {
  return type == Sample::f32 ? 1 : saturate(1e9, type);
}

// A shot on the canvas, where white is 1.
struct Shot {
  Shot(const PlacedLayer& placed, const Shape& canvas) : alpha(0, 0), present(0, 0), weight(0, 0) {
    const auto& [pixels, corner] = placed;
    const int count = pixels.shape.channels < 3 ? 1 : 3;
    const auto value = [&placed](int x, int y, int c) {
      const auto& [view, at] = placed;
      if (x < at.x || y < at.y || x - at.x >= view.shape.width || y - at.y >= view.shape.height) return 0.0;
      return c == view.shape.channels ? 1 : sample(view, x - at.x, y - at.y, c) / white_in(view.shape.type);
    };
    const auto on_canvas = [&](auto of) { return plane_of(canvas.width, canvas.height, of); };
    alpha = on_canvas([&](int x, int y) { return value(x, y, count); });
    present = on_canvas([&](int x, int y) { return alpha.at(x, y) > 0; });
    for (int c = 0; c < count; ++c)
      colours.push_back(on_canvas([&](int x, int y) { return present.at(x, y) * value(x, y, c); }));
    weight = on_canvas([&](int x, int y) {
      const std::array<double, 3> rgb{colours[0].at(x, y), colours[count / 2].at(x, y),
                                      colours.back().at(x, y)};
      const auto [least, most] = std::ranges::minmax(rgb);
      const double saturation = most == least ? 0 : (most - least) / (1 - std::abs(most + least - 1));
      const double distance = ((rgb[0] + rgb[1] + rgb[2]) / 3 - 0.5) / 0.2;
      return present.at(x, y) * (std::exp(-distance * distance / 2) + 0.2 * saturation);
    });
  }

  std::vector<Plane> colours;
  Plane alpha;
  Plane present;
  Plane weight;
};

// Between -1 and 1, and smooth between its whole places.
double value_noise(std::complex<double> place, int seed) {
  const auto corner = [&](double x, double y) {
    const double scrambled = std::sin(x * 12.9898 + y * 78.233 + seed * 37.719) * 43758.5453;
    return 2 * (scrambled - std::floor(scrambled)) - 1;
  };
  const auto eased = [](double t) { return t * t * (3 - 2 * t); };
  const double x = std::floor(place.real());
  const double y = std::floor(place.imag());
  const double across = eased(place.real() - x);
  return std::lerp(std::lerp(corner(x, y), corner(x + 1, y), across),
                   std::lerp(corner(x, y + 1), corner(x + 1, y + 1), across), eased(place.imag() - y));
}

}  // namespace fusion_model

HostImage fuse_shots(std::span<const PlacedLayer> shots, const Shape& result,
                     const ShotFusionOptions& options) {
  using namespace fusion_model;
  const Pyramids pyramids{options.levels.value(),
                          options.wrap == Wrap::horizontal || options.wrap == Wrap::both,
                          options.wrap == Wrap::vertical || options.wrap == Wrap::both};
  const bool is_hard = options.hard_mask.value_or(false);
  const auto greater = [](float a, float b) { return std::max(a, b); };
  Plane alpha(result.width, result.height);
  Plane total = alpha;
  for (const PlacedLayer& placed : shots) {
    const Shot shot(placed, result);
    alpha = combined(alpha, shot.alpha, greater);
    total = is_hard ? combined(total, shot.weight, greater) : combined(total, shot.weight, std::plus());
  }
  const Plane covered = combined(alpha, alpha, [](float value, float) { return value > 0 ? 1.0F : 0.0F; });

  const int colours = result.channels < 3 ? 1 : 3;
  std::vector sums(colours, pyramids.gaussian(Plane(result.width, result.height), covered));
  for (const PlacedLayer& placed : shots) {
    const Shot shot(placed, result);
    const Plane share = combined(shot.weight, total, [&](float weight, float all) {
      return weight == 0 || (is_hard && weight < all) ? 0 : weight / all;
    });
    // Of equals, the first wins.
    if (is_hard)
      total = combined(total, share, [](float all, float taken) { return taken > 0 ? HUGE_VALF : all; });
    const std::vector<Plane> shares = pyramids.gaussian(share, covered);
    for (int c = 0; c < colours; ++c) {
      const std::vector<Plane> levels = pyramids.gaussian(shot.colours[c], shot.present);
      for (int level = 0; level < pyramids.levels; ++level) {
        Plane band = levels[level];
        if (level + 1 < pyramids.levels)
          band = combined(band, pyramids.expanded(levels[level + 1], band), std::minus());
        sums[c][level] =
            combined(sums[c][level], combined(band, shares[level], std::multiplies()), std::plus());
      }
    }
  }
  for (std::vector<Plane>& bands : sums) {
    for (int level = pyramids.levels - 2; level >= 0; --level)
      bands[level] = combined(bands[level], pyramids.expanded(bands[level + 1], bands[level]), std::plus());
  }
  return paint(result, [&](int x, int y, int c) {
    const double value = c == colours ? alpha.at(x, y) : sums[c][0].at(x, y) * covered.at(x, y);
    return saturate(value * white_in(result.type), result.type);
  });
}

HostImage blobs(const Shape& shape, int seed, std::complex<double> factor, std::complex<double> shift,
                double gain) {
  return paint(shape, [&](int x, int y, int) {
    const std::complex<double> place = factor * std::complex<double>(x, y) + shift;
    double light = 0;
    for (const double size : {4.0, 11.0, 30.0}) light += fusion_model::value_noise(place / size, seed);
    return saturate(gain * (120 + 40 * light), Sample::u8);
  });
}

}  // namespace pixkiln::reference
