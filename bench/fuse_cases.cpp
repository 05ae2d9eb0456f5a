#include <fmt/format.h>

#include "bench/workloads.hpp"
#include "ops/pyramid/filters.hpp"
#include "tests/reference/fusion.hpp"

namespace pixkiln::bench {
namespace {

constexpr std::array bracket_gains{0.25, 0.5, 1.0, 2.0};

Workload fuse_workload(const Shape& shape, const Context& context) {
  const HostImage scene = repeated(reference::photo({shape.width, 422, 3}, 1).view(), shape.height);
  std::vector<HostImage> pixels;
  std::vector<reference::PlacedLayer> placed;
  std::vector<Image> shots;
  for (const double gain : bracket_gains) {
    pixels.push_back(download(upload(scene.view(), context) * gain));
    placed.push_back({pixels.back().view(), {}});
    shots.push_back(upload(pixels.back().view(), context));
  }
  const HostImage expected = reference::fuse_shots(placed, shape, {.levels = pyramid::fitting_levels(shape)});
  require_equal(fuse_shots(shots), expected.view(), 1);
  return {[shots](std::size_t) { fuse_shots(shots).evaluate(); }, (shots.size() + 1) * bytes_of(shape)};
}

Case fuse_case(std::string name, const Shape& shape, Bound bound = {}) {
  return {std::move(name),
          fmt::format("fuse_shots: {} exposures of {}", bracket_gains.size(), to_string(shape)),
          [shape](const Context& context) { return fuse_workload(shape, context); }, std::move(bound)};
}

}  // namespace

std::vector<Case> fuse_cases() {
  return {fuse_case("fuse", photo_shape), fuse_case("fuse-odd", {3999, 2999, 3}, no_cliff_from("fuse"))};
}

}  // namespace pixkiln::bench
