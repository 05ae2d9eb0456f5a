#include "ops/resample/taps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pixkiln::resample {
namespace {

constexpr int one = 1 << 14;

using Cubic = std::array<double, 4>;

double evaluate(const Cubic& c, double x) {
  return c[0] + x * (c[1] + x * (c[2] + x * c[3]));
}

double sinc(double x) {
  return x == 0 ? 1 : std::sin(x * std::numbers::pi) / (x * std::numbers::pi);
}

int support(Filter filter) {
  constexpr std::array<int, 7> supports{0, 1, 2, 3, 3, 2, 1};
  return supports.at(static_cast<std::size_t>(filter));
}

double response(Filter filter, double distance) {
  constexpr std::array<Cubic, 2> catmull_rom{{{1, 0, -2.5, 1.5}, {2, -4, 2.5, -0.5}}};
  constexpr std::array<Cubic, 3> spline36{{{1, -3.0 / 209, -453.0 / 209, 247.0 / 209},
                                           {0, -156.0 / 209, 270.0 / 209, -114.0 / 209},
                                           {0, 26.0 / 209, -45.0 / 209, 19.0 / 209}}};
  if (filter == Filter::point) return 1;
  if (distance >= support(filter)) return 0;
  const auto piece = static_cast<std::size_t>(distance);
  switch (filter) {
    case Filter::bilinear:
      return 1 - distance;
    case Filter::bicubic:
      return evaluate(catmull_rom.at(piece), distance);
    case Filter::lanczos:
      return sinc(distance) * sinc(distance / 3);
    case Filter::spline36:
      return evaluate(spline36.at(piece), distance - std::floor(distance));
    default:
      return std::exp(-std::numbers::pi * distance * distance);
  }
}

// The weights of one output.
struct Window {
  int first = 0;
  std::vector<float> weights;

  [[nodiscard]] int end() const { return first + static_cast<int>(weights.size()); }
};

// Each weight hands its rounding error on to the next, so that their sum stays exact.
Window quantise(int first, const std::vector<double>& exact) {
  Window window{first, {}};
  double error = 0;
  for (const double weight : exact) {
    const double wanted = weight * one - error;
    const double rounded = std::nearbyint(wanted);
    error = rounded - wanted;
    if (rounded == 0 && window.weights.empty()) {
      ++window.first;
    } else {
      window.weights.push_back(static_cast<float>(rounded));
    }
  }
  while (window.weights.back() == 0) window.weights.pop_back();
  return window;
}

// The share of each input in what the output covers.
Window covered_by(const Axis& axis, Precision precision, double centre) {
  // A smaller overlap comes from rounding, and must not bring a neighbour's NaN in.
  constexpr double least_overlap = 1e-9;
  const double reach = 0.5 / axis.scale();
  const double from = std::clamp(centre - reach, 0.0, axis.from - 4 * least_overlap);
  const double to = std::clamp(centre + reach, from + 4 * least_overlap, axis.from + 0.5 * least_overlap);
  const auto first = static_cast<int>(from + least_overlap);
  std::vector<double> shares;
  for (int j = first; j < to - least_overlap; ++j)
    shares.push_back(std::min(j + 1.0, to) - std::max<double>(j, from));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return precision == Precision::fixed ? quantise(first, shares)
                                       : Window{first, {shares.begin(), shares.end()}};
}

Window window_of(Filter filter, const Axis& axis, Precision precision, int output) {
  const int inputs = axis.from;
  const double scale = axis.scale();
  const double step = std::min(scale, 1.0);
  const int taps = std::max(2 * static_cast<int>(std::ceil(support(filter) / step)), 1);
  const double centre = (output + 0.5) / scale + (axis.to_offset / scale - axis.from_offset);
  if (filter == Filter::area) return covered_by(axis, precision, centre);
  const double start = centre - taps / 2.0;
  const int first = static_cast<int>(std::floor(start + (start < 0 ? 0.5 : std::nextafter(0.5, 0.0))));

  std::vector<double> raw(taps);
  std::vector<int> landing(taps);
  for (int t = 0; t < taps; ++t) {
    const int j = first + t;
    raw[t] = response(filter, std::abs(j + 0.5 - centre) * step);
    landing[t] = std::clamp(j < 0 ? -1 - j : std::min(j, 2 * inputs - 1 - j), 0, inputs - 1);
  }
  const double total = std::accumulate(raw.begin(), raw.end(), 0.0);
  const auto [lowest, highest] = std::ranges::minmax(landing);
  std::vector<double> folded(highest - lowest + 1);
  for (int t = 0; t < taps; ++t) folded[landing[t] - lowest] += raw[t] / total;
  return precision == Precision::fixed ? quantise(lowest, folded)
                                       : Window{lowest, {folded.begin(), folded.end()}};
}

// A window within one field, spread out over the rows of the frame.
Window field_window(Filter filter, const Axis& axis, Precision precision, int output) {
  const int parity = output % 2;
  const double offset = parity == 0 ? -0.25 : 0.25;
  const Axis field{.from = (axis.from + 1 - parity) / 2,
                   .from_offset = axis.from_offset / 2 + offset,
                   .to_offset = axis.to_offset / 2 + offset,
                   .ratio = axis.scale()};
  const Window own = window_of(filter, field, precision, output / 2);
  Window spread{2 * own.first + parity, std::vector<float>(2 * own.weights.size() - 1)};
  for (std::size_t t = 0; t < own.weights.size(); ++t) spread.weights[2 * t] = own.weights[t];
  return spread;
}

}  // namespace

Taps make_taps(Filter filter, const Axis& axis, Precision precision) {
  std::vector<Window> windows(axis.to);
  for (int i = 0; i < axis.to; ++i) {
    if (axis.changes_nothing()) {
      windows[i] = {i, {precision == Precision::fixed ? float{one} : 1}};
    } else {
      windows[i] = axis.fields && axis.from > 1 ? field_window(filter, axis, precision, i)
                                                : window_of(filter, axis, precision, i);
    }
  }
  Taps taps{0, std::vector<int>(axis.to), {}};
  int first = axis.from;
  for (int i = axis.to - 1; i >= 0; --i) {
    taps.first[i] = first = std::min(first, windows[i].first);
    taps.count = std::max(taps.count, windows[i].end() - first);
  }
  taps.weights.resize(static_cast<std::size_t>(axis.to) * taps.count);
  for (int i = 0; i < axis.to; ++i) {
    taps.first[i] = std::min(taps.first[i], axis.from - taps.count);
    std::copy(windows[i].weights.begin(), windows[i].weights.end(),
              taps.weights.begin() + std::ptrdiff_t{i} * taps.count + (windows[i].first - taps.first[i]));
  }
  return taps;
}

bool horizontal_first(const Axis& x, const Axis& y) {
  const double wide = std::max(x.scale(), 1.0);
  const double high = std::max(y.scale(), 1.0);
  return 2 * wide + x.scale() * high < high + 2 * y.scale() * wide;
}

}  // namespace pixkiln::resample
