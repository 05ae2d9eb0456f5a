#include "bench/cases.hpp"

#include "base/text.hpp"
#include "bench/workloads.hpp"

namespace pixkiln::bench {
namespace {

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto family :
       {array_cases, page_cases, frame_cases, warp_cases, filter_cases, blend_cases, fuse_cases, jpeg_cases})
    std::ranges::copy(family(), std::back_inserter(cases));
  return cases;
}

bool is_standard(const Case& each) {
  return each.bound.ratio == 0 && each.bound.gpu_milliseconds == 0;
}

}  // namespace

std::vector<Case> select_cases(const std::vector<std::string>& names) {
  const std::vector<Case> cases = all_cases();
  std::vector<Case> chosen;
  if (names.empty()) std::ranges::copy_if(cases, std::back_inserter(chosen), is_standard);
  std::vector<std::string_view> known(cases.size());
  std::ranges::transform(cases, known.begin(), [](const Case& each) { return std::string_view(each.name); });
  known.emplace_back("all");
  for (const std::string& name : names) {
    const std::size_t index = find_name("benchmark", name, known);
    if (index < cases.size()) {
      chosen.push_back(cases[index]);
    } else {
      chosen.insert(chosen.end(), cases.begin(), cases.end());
    }
  }
  return chosen;
}

}  // namespace pixkiln::bench
