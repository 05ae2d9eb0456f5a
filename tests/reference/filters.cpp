#include "tests/reference/filters.hpp"

#include <algorithm>

namespace pixkiln::reference {

HostImage convolve(const PixelView& pixels, const std::vector<std::vector<double>>& weights) {
  const Shape& shape = pixels.shape;
  const auto width = static_cast<int>(weights[0].size());
  const auto height = static_cast<int>(weights.size());
  return paint(shape, [&](int x, int y, int c) {
    double sum = 0;
    for (int j = 0; j < height; ++j) {
      const int row = mirror101(y + j - height / 2, shape.height);
      for (int i = 0; i < width; ++i)
        sum += weights[j][i] * sample(pixels, mirror101(x + i - width / 2, shape.width), row, c);
    }
    return saturate(sum, shape.type);
  });
}

HostImage ranked(const PixelView& pixels, int side, int rank) {
  const Shape& shape = pixels.shape;
  std::vector<double> window;
  return paint(shape, [&](int x, int y, int c) {
    window.clear();
    for (int j = y - side / 2; j <= y + side / 2; ++j) {
      for (int i = x - side / 2; i <= x + side / 2; ++i)
        window.push_back(
            sample(pixels, std::clamp(i, 0, shape.width - 1), std::clamp(j, 0, shape.height - 1), c));
    }
    std::ranges::nth_element(window, window.begin() + rank);
    return window[rank];
  });
}

}  // namespace pixkiln::reference
