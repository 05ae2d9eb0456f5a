#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "tests/reference/operations.hpp"

namespace pixkiln::reference {
namespace {

using std::numbers::pi;

double support(Filter filter) {
  if (filter == Filter::lanczos || filter == Filter::spline36) return 3;
  if (filter == Filter::bicubic || filter == Filter::gaussian) return 2;
  return filter == Filter::bilinear ? 1 : 0;
}

double spline36(double x) {
  const double f = x - std::floor(x);
  if (x < 1) return 1 + f * (-3.0 / 209 + f * (-453.0 / 209 + f * (13.0 / 11)));
  if (x < 2) return f * (-156.0 / 209 + f * (270.0 / 209 + f * (-6.0 / 11)));
  return f * (26.0 / 209 + f * (-45.0 / 209 + f * (1.0 / 11)));
}

double kernel(Filter filter, double x) {
  if (filter == Filter::point) return 1;
  if (x >= support(filter)) return 0;
  if (filter == Filter::bilinear) return 1 - x;
  if (filter == Filter::gaussian) return std::exp(-pi * x * x);
  if (filter == Filter::spline36) return spline36(x);
  if (filter == Filter::bicubic)
    return x < 1 ? 1 + x * (x * (-2.5 + x * 1.5)) : 2 + x * (-4 + x * (2.5 + x * -0.5));
  return x == 0 ? 1 : std::sin(x * pi) / (x * pi) * (std::sin(x / 3 * pi) / (x / 3 * pi));
}

// Pairs of input and weight.
std::vector<std::pair<int, int>> weights_of(Filter filter, int from, double scale, double offset,
                                            int output) {
  const double step = std::min(scale, 1.0);
  const int taps = std::max(2 * static_cast<int>(std::ceil(support(filter) / step)), 1);
  const double place = (output + 0.5) / scale + (offset / scale - offset);
  const double start = place - taps / 2.0;
  const int first = static_cast<int>(std::floor(start + (start >= 0 ? 0.49999999999999994 : 0.5)));
  double total = 0;
  for (int j = first; j < first + taps; ++j) total += kernel(filter, std::abs(j + 0.5 - place) * step);
  std::map<int, double> folded;
  for (int j = first; j < first + taps; ++j) {
    int at = j < 0 ? -1 - j : j;
    if (j >= from) at = 2 * from - 1 - j;
    folded[std::clamp(at, 0, from - 1)] += kernel(filter, std::abs(j + 0.5 - place) * step) / total;
  }
  std::vector<std::pair<int, int>> weights;
  double error = 0;
  for (const auto& [at, weight] : folded) {
    const double wanted = 16384 * weight - error;
    weights.emplace_back(at, static_cast<int>(std::nearbyint(wanted)));
    error = weights.back().second - wanted;
  }
  return weights;
}

HostImage pass(HostImage wide, bool horizontal, int to, double scale, Filter filter, double offset) {
  Shape shape = wide.shape();
  const int from = std::exchange(horizontal ? shape.width : shape.height, to);
  if (scale == 1) return wide;
  std::vector<std::vector<std::pair<int, int>>> table(to);
  for (int i = 0; i < to; ++i) table[i] = weights_of(filter, from, scale, offset, i);
  return paint(shape, [&](int x, int y, int c) {
    std::int64_t sum = 8192;
    for (const auto& [at, weight] : table[horizontal ? x : y]) {
      sum += std::int64_t{weight} *
             wide.row<std::uint16_t>(horizontal ? y : at)[(horizontal ? at : x) * shape.channels + c];
    }
    return static_cast<double>(std::clamp<std::int64_t>(sum >> 14, 0, 65535));
  });
}

// The scales are the picture's, which the chroma of an odd size overhangs.
HostImage resize_plane(const PixelView& pixels, int width, int height, double sx, double sy, Filter filter,
                       double x_offset, double y_offset) {
  const Shape& shape = pixels.shape;
  const double widening = shape.type == Sample::u8 ? 256 : 1;
  HostImage wide = paint({shape.width, shape.height, shape.channels, Sample::u16},
                         [&](int x, int y, int c) { return widening * sample(pixels, x, y, c); });
  if (2 * std::max(sx, 1.0) + sx * std::max(sy, 1.0) < std::max(sy, 1.0) + 2 * sy * std::max(sx, 1.0)) {
    wide =
        pass(pass(std::move(wide), true, width, sx, filter, x_offset), false, height, sy, filter, y_offset);
  } else {
    wide =
        pass(pass(std::move(wide), false, height, sy, filter, y_offset), true, width, sx, filter, x_offset);
  }
  if (shape.type == Sample::u16) return wide;
  return paint({width, height, shape.channels}, [&](int x, int y, int c) {
    return std::min(std::nearbyint(sample(wide.view(), x, y, c) / 256), 255.0);
  });
}

}  // namespace

HostImage resize(const PixelView& pixels, int width, int height, Filter filter, double x_offset,
                 double y_offset) {
  return resize_plane(pixels, width, height, 1.0 * width / pixels.shape.width,
                      1.0 * height / pixels.shape.height, filter, x_offset, y_offset);
}

std::vector<std::uint8_t> resize_frame(const void* frame, const FrameFormat& format, int width, int height,
                                       Filter filter) {
  std::vector<std::uint8_t> bytes;
  const auto* next = static_cast<const std::uint8_t*>(frame);
  const int fields = format.fields == FieldOrder::progressive ? 1 : 2;
  for (const Shape& plane : format.plane_shapes()) {
    const bool chroma = next != frame;
    const Shape to{chroma ? (width + 1) / 2 : width, chroma ? (height + 1) / 2 : height};
    const double x_offset = chroma && format.siting != ChromaSiting::centre ? -0.25 : 0;
    const double y_offset = chroma && format.siting == ChromaSiting::top_left ? -0.25 : 0;
    std::vector<HostImage> scaled;
    for (int field = 0; field < fields; ++field) {
      const PixelView rows{{plane.width, plane.height / fields, plane.channels},
                           next + field * plane.row_bytes(),
                           fields * plane.row_bytes()};
      scaled.push_back(resize_plane(rows, to.width, to.height / fields, 1.0 * width / format.width,
                                    1.0 * height / format.height, filter, x_offset,
                                    fields == 1 ? y_offset : y_offset / 2 + 0.5 * field - 0.25));
    }
    for (int c = 0; c < plane.channels; ++c) {
      for (int y = 0; y < to.height; ++y) {
        for (int x = 0; x < to.width; ++x)
          bytes.push_back(scaled[y % fields].row(y / fields)[x * plane.channels + c]);
      }
    }
    next += plane.row_bytes() * plane.height;
  }
  return bytes;
}

}  // namespace pixkiln::reference
