// Seeded inputs, and comparison, for tests and benchmarks.
#pragma once

#include <string>

#include "pixkiln/pixels.hpp"

namespace pixkiln::reference {

/// Any type as a double; a bit is 0 or 1.
double sample(const PixelView& pixels, int x, int y, int channel = 0);
void set_sample(HostImage& image, int x, int y, int channel, double value);

/// The nearest value of the type, halves to even; in an integer type NaN is 0.
double saturate(double value, Sample type);

/// An index mirrored into 0..n-1 without repeating the edge.
int mirror101(int i, int n);

/// `value(x, y, channel)` everywhere.
template <typename Value>
HostImage paint(const Shape& shape, Value value) {
  HostImage image(shape);
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      for (int c = 0; c < shape.channels; ++c) set_sample(image, x, y, c, value(x, y, c));
    }
  }
  return image;
}

/// Over the whole range of an integer type, and 0 to 1 for floats.
HostImage noise(const Shape& shape, std::uint64_t seed);
/// u8: grainy paper with lines of dark marks.
HostImage page(const Shape& shape, std::uint64_t seed);
/// Smooth waves with grain, over the whole range of u8 or u16, and 0 to 1 for floats.
HostImage photo(const Shape& shape, std::uint64_t seed);

/// Not for bits.
PixelView part_of(const PixelView& pixels, const Rect& area);

/// Empty if the shapes agree and no sample is further apart than `tolerance`; else where the first is.
std::string difference(const PixelView& actual, const PixelView& expected, double tolerance = 0);

}  // namespace pixkiln::reference
