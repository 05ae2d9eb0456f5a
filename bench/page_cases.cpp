#include "bench/workloads.hpp"
#include "tests/reference/page.hpp"

namespace pixkiln::bench {
namespace {

Workload histogram_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(context, page, histogram, reference::histogram(page.view()));
}

Workload threshold_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(
      context, page, [](const Image& image) { return threshold(image); },
      reference::threshold(page.view(), std::array{Threshold{}}));
}

Workload otsu_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(context, page, otsu, reference::otsu(page.view()));
}

template <int Radius>
Workload sauvola_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(
      context, page, [](const Image& image) { return sauvola(image, {Radius}); },
      reference::sauvola(page.view(), {Radius}));
}

Workload dilate_case(const Context& context) {
  const HostImage ink = ruled_ink();
  return image_workload(
      context, ink,
      [](const Image& image) {
        return dilate(image, {5, 5});
      },
      reference::dilate(ink.view(), {5, 5}));
}

Workload open_case(const Context& context) {
  const HostImage ink = ruled_ink();
  return image_workload(
      context, ink,
      [](const Image& image) {
        return open(image, {150, 1});
      },
      reference::dilate(reference::erode(ink.view(), {150, 1}).view(), {150, 1}));
}

}  // namespace

std::vector<Case> page_cases() {
  return {
      {"histogram", "4960x7016 grey", histogram_case},
      {"threshold", "4960x7016 grey to bits", threshold_case},
      {"otsu", "histogram, host step and threshold", otsu_case},
      {"sauvola", "4960x7016 grey, radius 25", sauvola_case<25>},
      {"sauvola99", "the same with radius 99", sauvola_case<99>},
      {"dilate5", "4960x7016 bits, 5x5", dilate_case},
      {"open150", "4960x7016 bits, 150x1", open_case},
  };
}

}  // namespace pixkiln::bench
