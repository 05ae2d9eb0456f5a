// Every filter, ratio and siting becomes the same table, so that one loop serves them all.
#pragma once

#include <cstdint>
#include <vector>

#include "pixkiln/resize.hpp"

namespace pixkiln::resample {

struct Axis {
  int from = 1;
  int to = 1;
  /// How far the samples lie from the centres of their cells, in samples.
  double offset = 0;
  /// Even and odd samples are two pictures, which never mix.
  bool fields = false;

  [[nodiscard]] double scale() const { return static_cast<double>(to) / from; }
};

/// Output `i` is the sum over `t < count` of `weight(i, t) * input[first[i] + t]`. Weights have 14
/// fractional bits and sum to one. `first` never falls, and no tap lies outside the input.
struct Taps {
  int count = 0;
  std::vector<int> first;
  std::vector<std::int16_t> weights;

  [[nodiscard]] int outputs() const { return static_cast<int>(first.size()); }
  /// 0 past the last output or tap.
  [[nodiscard]] std::int16_t weight(int output, int tap) const {
    if (output >= outputs() || tap >= count) return 0;
    return weights[static_cast<std::size_t>(output) * count + tap];
  }
};

/// zimg's weights.
Taps make_taps(Filter filter, const Axis& axis);

/// Whether zimg runs the horizontal pass first. Rounding between the passes makes this part of the result.
bool horizontal_first(const Axis& x, const Axis& y);

}  // namespace pixkiln::resample
