#include <algorithm>
#include <array>
#include <cmath>

#include "tests/reference/operations.hpp"

namespace pixkiln::reference {
namespace {

int mirror(int i, int n) {
  while (i < 0 || i >= n) i = i < 0 ? -1 - i : 2 * n - 1 - i;
  return i;
}

double saturate16(double value) {
  return std::clamp(value, -32768.0, 32767.0);
}

double wrap16(double value) {
  return static_cast<std::int16_t>(static_cast<std::int64_t>(value));
}

HostImage zeros(const Shape& shape) {
  return paint(shape, [](int, int, int) { return 0; });
}

// Sums of 16-bit samples stay below 2^24, so floats serve the integer types too.
float filter_down(const PixelView& pixels, int x, int y, int channel) {
  std::array<float, 5> rows{};
  for (int j = 0; j < 5; ++j) {
    const auto tap = [&](int i) {
      return static_cast<float>(sample(pixels, mirror101(2 * x + i, pixels.shape.width),
                                       mirror101(2 * y + j - 2, pixels.shape.height), channel));
    };
    rows.at(j) = 6 * tap(0) + (4 * (tap(-1) + tap(1)) + (tap(-2) + tap(2)));
  }
  return 4 * ((rows[1] + rows[3]) + rows[2]) + ((rows[0] + rows[4]) + (rows[2] + rows[2]));
}

struct Level {
  HostImage values;
  HostImage weights;
};

Level finest_level(const Feed& feed, const Rect& span, bool floats) {
  const Shape& own = feed.image.shape;
  const Point at{span.x - feed.corner.x, span.y - feed.corner.y};
  const auto weight = [&](int x, int y, int) -> double {
    const bool inside = x + at.x >= 0 && y + at.y >= 0 && x + at.x < own.width && y + at.y < own.height;
    const auto mask = static_cast<float>(inside ? sample(feed.mask, x + at.x, y + at.y) : 0);
    return floats ? mask * static_cast<float>(1.0 / 255) : mask + std::min(mask, 1.0F);
  };
  return {paint({span.width, span.height, 3, Sample::i16},
                [&](int x, int y, int c) {
                  return sample(feed.image, mirror(x + at.x, own.width), mirror(y + at.y, own.height), c);
                }),
          paint({span.width, span.height, 1, floats ? Sample::f32 : Sample::i16}, weight)};
}

void add_band(const Level& level, const PixelView& expanded, Point at, Level& canvas) {
  const bool floats = level.weights.shape().type == Sample::f32;
  for (int y = 0; y < level.values.shape().height; ++y) {
    for (int x = 0; x < level.values.shape().width; ++x) {
      const double weight = sample(level.weights.view(), x, y);
      for (int c = 0; c < 3; ++c) {
        const double band = saturate16(sample(level.values.view(), x, y, c) - sample(expanded, x, y, c));
        const double share =
            floats ? std::trunc(static_cast<float>(band * weight)) : std::floor(band * weight / 256);
        set_sample(canvas.values, at.x + x, at.y + y, c,
                   wrap16(sample(canvas.values.view(), at.x + x, at.y + y, c) + share));
      }
      set_sample(canvas.weights, at.x + x, at.y + y, 0,
                 sample(canvas.weights.view(), at.x + x, at.y + y) + weight);
    }
  }
}

HostImage restore(const Level& level, const PixelView& expanded) {
  return paint(level.values.shape(), [&](int x, int y, int c) {
    const double sum = sample(level.values.view(), x, y, c);
    const double weight = sample(level.weights.view(), x, y);
    const double mean = level.weights.shape().type == Sample::f32
                            ? static_cast<float>(sum) / (static_cast<float>(weight) + 1e-5F)
                            : 256 * sum / (weight + 1);
    return saturate16(wrap16(mean) + sample(expanded, x, y, c));
  });
}

}  // namespace

HostImage pyramid_down(const PixelView& pixels) {
  const Shape& shape = pixels.shape;
  return paint({(shape.width + 1) / 2, (shape.height + 1) / 2, shape.channels, shape.type},
               [&](int x, int y, int c) {
                 const double sum = filter_down(pixels, x, y, c);
                 return shape.type == Sample::f32 ? sum / 256 : std::floor((sum + 128) / 256);
               });
}

HostImage pyramid_up(const PixelView& pixels) {
  const Shape& shape = pixels.shape;
  const auto index = [](int i, int n) { return i < 0 ? std::min(1, n - 1) : std::min(i, n - 1); };
  constexpr std::array<std::array<int, 3>, 2> taps{{{1, 6, 1}, {0, 4, 4}}};
  return paint({2 * shape.width, 2 * shape.height, shape.channels, shape.type}, [&](int x, int y, int c) {
    double sum = 0;
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) {
        sum += taps.at(y % 2).at(j) * taps.at(x % 2).at(i) *
               sample(pixels, index(x / 2 + i - 1, shape.width), index(y / 2 + j - 1, shape.height), c);
      }
    }
    return shape.type == Sample::f32 ? sum / 64 : std::floor((sum + 32) / 64);
  });
}

Blend multi_band_blend(const Rect& area, std::span<const Feed> feeds, const MultiBandOptions& options) {
  const bool floats = options.weights == BlendWeights::f32;
  const int bands =
      std::min(options.bands, static_cast<int>(std::ceil(std::log2(std::max(area.width, area.height)))));
  const int unit = 1 << bands;
  const auto up = [&](int value) { return (value + unit - 1) / unit * unit; };
  std::vector<Level> canvas;
  for (int band = 0; band <= bands; ++band) {
    const int width = up(area.width) >> band;
    const int height = up(area.height) >> band;
    canvas.push_back({zeros({width, height, 3, Sample::i16}),
                      zeros({width, height, 1, floats ? Sample::f32 : Sample::i16})});
  }

  for (Feed feed : feeds) {
    feed.corner = {feed.corner.x - area.x, feed.corner.y - area.y};
    Rect span{std::max(feed.corner.x - 3 * unit, 0) / unit * unit,
              std::max(feed.corner.y - 3 * unit, 0) / unit * unit};
    span.width = up(std::min(feed.corner.x + feed.image.shape.width + 3 * unit, up(area.width))) - span.x;
    span.height = up(std::min(feed.corner.y + feed.image.shape.height + 3 * unit, up(area.height))) - span.y;
    Level level = finest_level(feed, span, floats);
    for (int band = 0; band <= bands; ++band) {
      Level coarser{pyramid_down(level.values.view()), pyramid_down(level.weights.view())};
      const HostImage expanded =
          band < bands ? pyramid_up(coarser.values.view()) : zeros(level.values.shape());
      add_band(level, expanded.view(), {span.x >> band, span.y >> band}, canvas[band]);
      level = std::move(coarser);
    }
  }

  HostImage result = restore(canvas.back(), zeros(canvas.back().values.shape()).view());
  for (int band = bands - 1; band >= 0; --band)
    result = restore(canvas[band], pyramid_up(result.view()).view());
  const auto covered = [&](int x, int y) { return sample(canvas[0].weights.view(), x, y) > 1e-5; };
  return {paint({area.width, area.height, 3, Sample::i16},
                [&](int x, int y, int c) { return covered(x, y) ? sample(result.view(), x, y, c) : 0; }),
          paint({area.width, area.height}, [&](int x, int y, int) { return covered(x, y) ? 255 : 0; })};
}

}  // namespace pixkiln::reference
