#include <cmath>

#include "bench/workloads.hpp"
#include "pixkiln/filter.hpp"
#include "tests/reference/filters.hpp"

namespace pixkiln::bench {
namespace {

HostImage photo_rows(const Shape& shape) {
  return reference::photo(shape, 1);
}

ImageCase median_case() {
  constexpr int side = 5;
  return {"median5",
          "5x5",
          {photo_shape.width, photo_shape.height},
          photo_rows,
          [](const Image& image) { return median(image, {side}); },
          [](const PixelView& pixels) { return reference::ranked(pixels, side, side * side / 2); }};
}

// A cone, which is no product of a row and a column.
std::vector<std::vector<double>> cone_weights() {
  constexpr int radius = 3;
  std::vector<std::vector<double>> weights;
  double total = 0;
  for (int y = -radius; y <= radius; ++y) {
    weights.emplace_back();
    for (int x = -radius; x <= radius; ++x)
      total += weights.back().emplace_back(2 * radius - std::hypot(x, y));
  }
  for (std::vector<double>& row : weights) {
    for (double& weight : row) weight /= total;
  }
  return weights;
}

ImageCase convolve_case() {
  return {.name = "convolve7",
          .about = "7x7 weights that do not separate",
          .shape = photo_shape,
          .pattern = photo_rows,
          .operation = [options = ConvolveOptions{cone_weights()}](
                           const Image& image) { return convolve(image, options); },
          .reference = [](const PixelView& pixels) { return reference::convolve(pixels, cone_weights()); },
          .tolerance = 1};
}

}  // namespace

std::vector<Case> filter_cases() {
  using enum Variation;
  std::vector<Case> cases;
  add_cases(cases, median_case(), {odd, view, colour});
  add_cases(cases, convolve_case(), {odd});
  return cases;
}

}  // namespace pixkiln::bench
