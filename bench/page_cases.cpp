#include "bench/workloads.hpp"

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

}  // namespace

std::vector<Case> page_cases() {
  return {
      {"histogram", "4960x7016 grey", histogram_case},
      {"threshold", "4960x7016 grey to bits", threshold_case},
      {"otsu", "histogram, host step and threshold", otsu_case},
  };
}

}  // namespace pixkiln::bench
