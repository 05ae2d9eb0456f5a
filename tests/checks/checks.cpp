#include "base/text.hpp"
#include "tests/checks/families.hpp"

namespace pixkiln::checks {

void require(bool holds, std::string_view what) {
  if (!holds) throw DeviceError(std::string(what) + " is wrong");
}

void require_same(std::string_view what, const Image& actual, const HostImage& expected, double tolerance) {
  const std::string difference = reference::difference(Download(actual).pixels(), expected.view(), tolerance);
  if (!difference.empty()) throw DeviceError(std::string(what) + ": " + difference);
}

std::vector<Check> select_checks(const std::vector<std::string>& names) {
  std::vector<Check> all;
  for (const auto family : {page_checks}) std::ranges::copy(family(), std::back_inserter(all));
  if (names.empty()) return all;
  std::vector<std::string_view> known(all.size());
  std::ranges::transform(all, known.begin(), &Check::name);
  std::vector<Check> chosen(names.size());
  std::ranges::transform(names, chosen.begin(),
                         [&](const std::string& name) { return all[find_name("check", name, known)]; });
  return chosen;
}

}  // namespace pixkiln::checks
