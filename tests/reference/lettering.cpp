#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/reference/page.hpp"

namespace pixkiln::reference {

HostImage lettered(const Shape& shape, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return paint({shape.width, shape.height, 1, Sample::bit}, [&](int x, int y, int) {
    const auto along = static_cast<int>(std::floor(x * std::cos(angle) - y * std::sin(angle) + 2200));
    const auto across = static_cast<int>(std::floor(x * std::sin(angle) + y * std::cos(angle) + 2200));
    const int column = along % (25 + across / 44 % 7);
    const int row = across % 44;
    if (row >= 24 ||
        std::min({x - column, y - row, shape.width - x + column - 22, shape.height - y + row - 24}) < 5)
      return 0;
    return column < 4 || (column < 14 && row % 10 < 4) || (column >= 18 && column < 22 && row >= 20) ? 1 : 0;
  });
}

HostImage badly_lit(const HostImage& ink, double grain) {
  const Shape shape{ink.shape().width, ink.shape().height};
  const HostImage grains = noise(shape, 1);
  return paint(shape, [&](int x, int y, int) {
    const double lit =
        (sample(ink.view(), x, y) == 1 ? 30 : 230) * (0.45 + 0.55 * x / std::max(shape.width, 300));
    return saturate(lit + grain * (grains.row(y)[x] / 128.0 - 1), Sample::u8);
  });
}

}  // namespace pixkiln::reference
