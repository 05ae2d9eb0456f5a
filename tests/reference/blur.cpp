#include <numeric>

#include "tests/reference/operations.hpp"

namespace pixkiln::reference {

HostImage weighted_mean(const HostImage& pixels, const std::vector<double>& across,
                        const std::vector<double>& down) {
  const Shape& shape = pixels.shape();
  const double total =
      std::accumulate(across.begin(), across.end(), 0.0) * std::accumulate(down.begin(), down.end(), 0.0);
  const auto width = static_cast<int>(across.size());
  const auto height = static_cast<int>(down.size());
  return paint(shape, [&](int x, int y, int c) {
    double sum = 0;
    for (int j = 0; j < height; ++j) {
      for (int i = 0; i < width; ++i) {
        sum += down[j] * across[i] *
               sample(pixels.view(), mirror101(x + i - width / 2, shape.width),
                      mirror101(y + j - height / 2, shape.height), c);
      }
    }
    return saturate(sum / total, shape.type);
  });
}

}  // namespace pixkiln::reference
