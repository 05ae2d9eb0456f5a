#include "pixkiln/filter.hpp"
#include "tests/checks/families.hpp"
#include "tests/reference/filters.hpp"

namespace pixkiln::checks {
namespace {

void check_convolve(const Context& context) {
  const HostImage pixels = noise({37, 9}, 1);
  const std::vector<std::vector<double>> weights{{0.5, -0.25, 0}, {0.125, 1, -0.5}, {0, 0.25, -0.125}};
  require_same("convolve", convolve(upload(pixels.view(), context), {weights}),
               reference::convolve(pixels.view(), weights));
  // A CPU has another kernel for whole weights, on rows as long as these.
  const HostImage wide = noise({67, 3}, 1);
  const std::vector<std::vector<double>> whole{{0, -1, 0}, {-2, 3, 1}, {0, 1, -1}};
  require_same("convolve by whole weights", convolve(upload(wide.view(), context), {whole}),
               reference::convolve(wide.view(), whole));
}

void check_median(const Context& context) {
  // On a CPU each takes another kernel, the first only for rows as long as this.
  for (const int size : {3, 5, 7, 17}) {
    const HostImage pixels = noise({size == 3 ? 67 : 19, 3}, 1);
    require_same("median", median(upload(pixels.view(), context), {size}),
                 reference::ranked(pixels.view(), size, size * size / 2));
  }
}

void check_shapes(const Context& context) {
  const auto disc = [](int radius) {
    return paint({37, 9}, [=](int x, int y, int) {
      return (x - 31) * (x - 31) + (y - 4) * (y - 4) <= radius * radius ? 200 : 0;
    });
  };
  const Image grown = dilate(upload(disc(0), context), {.radius = 3});
  require_same("a disc", grown, disc(3));
  const std::vector<Region> found = regions(grown, grown);
  require(found.size() == 1 && found[0].area == 29 && found[0].centroid_x == 31 && found[0].centroid_y == 4 &&
              found[0].mean == std::vector{200.0},
          "a region");
}

void check_labels(const Context& context) {
  const HostImage labels = noise({9, 3, 1, Sample::i32}, 1);
  require_same(
      "resized labels", resize(upload(labels.view(), context), {.width = 18}),
      paint({18, 6, 1, Sample::i32}, [&](int x, int y, int) { return sample(labels.view(), x / 2, y / 2); }));
}

}  // namespace

std::vector<Check> filter_checks() {
  return {{"convolve", check_convolve},
          {"median", check_median},
          {"shapes", check_shapes},
          {"resize-labels", check_labels}};
}

}  // namespace pixkiln::checks
