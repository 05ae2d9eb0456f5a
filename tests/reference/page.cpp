#include "tests/reference/page.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pixkiln::reference {
namespace {

// Along one axis, over the places from `-before` to `after`. A window is searched again only when its extreme
// has left it, or a page would take minutes.
HostImage extreme_along(const PixelView& pixels, bool down, int before, int after, bool greatest,
                        bool on_zeros) {
  const Shape& shape = pixels.shape;
  const int length = down ? shape.height : shape.width;
  HostImage result(shape);
  for (int line = 0; line < (down ? shape.width : shape.height) * shape.channels; ++line) {
    const int across = line / shape.channels;
    const int channel = line % shape.channels;
    std::vector<double> values(length);
    for (int i = 0; i < length; ++i)
      values[i] = sample(pixels, down ? across : i, down ? i : across, channel);
    for (int at = 0, best = -1; at < length; ++at) {
      const int first = std::max(at - before, 0);
      const int last = std::min(at + after, length - 1);
      const int unseen = best < first ? first : last;
      best = std::max(best, first);
      for (int i = unseen; i <= last; ++i)
        best = (greatest ? values[i] >= values[best] : values[i] <= values[best]) ? i : best;
      const bool meets_zero = on_zeros && last - first < before + after;
      set_sample(result, down ? across : at, down ? at : across, channel, meets_zero ? 0 : values[best]);
    }
  }
  return result;
}

HostImage extreme(const PixelView& pixels, Point before, Point after, bool greatest, bool on_zeros) {
  const HostImage rows = extreme_along(pixels, false, before.x, after.x, greatest, on_zeros);
  return extreme_along(rows.view(), true, before.y, after.y, greatest, on_zeros);
}

int mirror_with_edge(int i, int n) {
  while (i < 0 || i >= n) i = i < 0 ? -1 - i : 2 * n - 1 - i;
  return i;
}

}  // namespace

HostImage dilate(const PixelView& pixels, const Brick& brick) {
  return extreme(pixels, {(brick.width - 1) / 2, (brick.height - 1) / 2}, {brick.width / 2, brick.height / 2},
                 true, false);
}

HostImage erode(const PixelView& pixels, const Brick& brick) {
  return extreme(pixels, {brick.width / 2, brick.height / 2}, {(brick.width - 1) / 2, (brick.height - 1) / 2},
                 false, pixels.shape.type == Sample::bit && brick.boundary == Boundary::asymmetric);
}

HostImage sauvola(const PixelView& pixels, const SauvolaOptions& options) {
  const int width = pixels.shape.width;
  const int height = pixels.shape.height;
  const int side = 2 * options.radius + 1;
  const std::int64_t count = std::int64_t{side} * side;
  const auto k = static_cast<float>(options.k);
  HostImage ink(Shape{width, height, 1, Sample::bit});
  // Of the mirrored image, over the last `side` rows.
  std::vector<std::int64_t> sums(width + side);
  std::vector<std::int64_t> squares(width + side);
  const auto add_row = [&](int y, int sign) {
    for (int i = 0; i < width + side; ++i) {
      const int value = pixels.row(mirror_with_edge(y, height))[mirror_with_edge(i - options.radius, width)];
      sums[i] += sign * value;
      squares[i] += sign * value * value;
    }
  };
  for (int y = -options.radius; y < options.radius; ++y) add_row(y, 1);
  for (int y = 0; y < height; ++y) {
    add_row(y + options.radius, 1);
    std::int64_t sum = std::accumulate(sums.begin(), sums.begin() + side, std::int64_t{0});
    std::int64_t square = std::accumulate(squares.begin(), squares.begin() + side, std::int64_t{0});
    for (int x = 0; x < width; ++x) {
      const auto mean = static_cast<int>(static_cast<float>(1.0 / count) * static_cast<float>(sum));
      const std::int64_t mean_square = (2 * square + count) / (2 * count);
      const float deviation = std::sqrt(static_cast<float>(mean_square - mean * mean));
      set_sample(ink, x, y, 0,
                 pixels.row(y)[x] < static_cast<int>(mean * (1 - k * (1 - deviation / 128.0))) ? 1 : 0);
      sum += sums[x + side] - sums[x];
      square += squares[x + side] - squares[x];
    }
    add_row(y - options.radius, -1);
  }
  return ink;
}

HostImage label(const PixelView& bits, Connectivity connectivity) {
  const Shape shape{bits.shape.width, bits.shape.height, 1, Sample::i32};
  HostImage labels = paint(shape, [](int, int, int) { return 0; });
  const auto is_fresh = [&](Point at) {
    return at.x >= 0 && at.y >= 0 && at.x < shape.width && at.y < shape.height &&
           sample(bits, at.x, at.y) == 1 && labels.row<int>(at.y)[at.x] == 0;
  };
  int count = 0;
  for (int start = 0; start < shape.width * shape.height; ++start) {
    std::vector<Point> waiting{{start % shape.width, start / shape.width}};
    if (is_fresh(waiting[0])) ++count;
    while (!waiting.empty()) {
      const Point at = waiting.back();
      waiting.pop_back();
      if (!is_fresh(at)) continue;
      labels.row<int>(at.y)[at.x] = count;
      for (int i = 0; i < 9; ++i) {
        if (i % 2 == 1 || connectivity == Connectivity::eight)
          waiting.push_back({at.x + i % 3 - 1, at.y + i / 3 - 1});
      }
    }
  }
  return labels;
}

HostImage rotate(const PixelView& pixels, double degrees, double outside) {
  const Shape& shape = pixels.shape;
  const double angle = degrees * std::numbers::pi / 180;
  return paint(shape, [&](int x, int y, int c) {
    const double right = x - (shape.width - 1) / 2.0;
    const double down = y - (shape.height - 1) / 2.0;
    const double from_x = (shape.width - 1) / 2.0 + right * std::cos(angle) + down * std::sin(angle);
    const double from_y = (shape.height - 1) / 2.0 - right * std::sin(angle) + down * std::cos(angle);
    double sum = 0;
    for (int i = 0; i < 4; ++i) {
      const int column = static_cast<int>(std::floor(from_x)) + i % 2;
      const int row = static_cast<int>(std::floor(from_y)) + i / 2;
      const bool inside = column >= 0 && row >= 0 && column < shape.width && row < shape.height;
      sum += (1 - std::abs(from_x - column)) * (1 - std::abs(from_y - row)) *
             (inside ? sample(pixels, column, row, c) : outside);
    }
    return saturate(sum, shape.type);
  });
}

}  // namespace pixkiln::reference
