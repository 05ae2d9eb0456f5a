// Every filter, ratio and siting becomes the same table, so that one loop serves them all.
#pragma once

#include <vector>

#include "pixkiln/resize.hpp"

namespace pixkiln::resample {

struct Axis {
  int from = 1;
  int to = 1;
  /// How far the samples lie from the centres of their cells, in samples.
  double from_offset = 0;
  double to_offset = 0;
  /// Even and odd samples are two pictures, which never mix.
  bool fields = false;
  /// The scale, if it is not `to / from`: the chroma of an odd size reaches past the picture.
  double ratio = 0;

  [[nodiscard]] double scale() const { return ratio > 0 ? ratio : static_cast<double>(to) / from; }
  [[nodiscard]] bool changes_nothing() const {
    return from == to && scale() == 1 && from_offset == to_offset;
  }
};

/// Output `i` is the sum over `t < count` of `weight(i, t) * input[first[i] + t]`. Weights sum to
/// one. `first` never falls, and no tap lies outside the input.
struct Taps {
  int count = 0;
  std::vector<int> first;
  std::vector<float> weights;

  [[nodiscard]] int outputs() const { return static_cast<int>(first.size()); }
  /// 0 past the last output or tap.
  [[nodiscard]] float weight(int output, int tap) const {
    if (output >= outputs() || tap >= count) return 0;
    return weights[static_cast<std::size_t>(output) * count + tap];
  }
};

/// In `fixed`, weights are whole numbers, and one is 2^14.
enum class Precision { fixed, floating };

/// zimg's weights.
Taps make_taps(Filter filter, const Axis& axis, Precision precision);

/// Whether zimg runs the horizontal pass first. Rounding between the passes makes this part of the result.
bool horizontal_first(const Axis& x, const Axis& y);

}  // namespace pixkiln::resample
