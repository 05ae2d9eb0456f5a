#include "tests/checks/families.hpp"
#include "tests/reference/page.hpp"

namespace pixkiln::checks {
namespace {

void check_otsu(const Context& context) {
  const HostImage page = reference::page({150, 37}, 1);
  const Image image = upload(page.view(), context);
  require_same("histogram", histogram(image), reference::histogram(page.view()));
  require_same("otsu", otsu(image), reference::otsu(page.view()));
}

}  // namespace

std::vector<Check> page_checks() {
  return {{"otsu", check_otsu}};
}

}  // namespace pixkiln::checks
