#include "base/text.hpp"
#include "runtime/device.hpp"
#include "tests/checks/families.hpp"

namespace pixkiln::checks {

void require(bool holds, std::string_view what) {
  if (!holds) throw DeviceError(std::string(what) + " is wrong");
}

void require_same(std::string_view what, const Image& actual, const PixelView& expected, double tolerance) {
  const std::string difference = reference::difference(Download(actual).pixels(), expected, tolerance);
  if (!difference.empty()) throw DeviceError(std::string(what) + ": " + difference);
}

void require_same(std::string_view what, const Image& actual, const HostImage& expected, double tolerance) {
  require_same(what, actual, expected.view(), tolerance);
}

std::vector<Check> select_checks(const std::vector<std::string>& names) {
  std::vector<Check> all;
  for (const auto family :
       {array_checks, filter_checks, file_checks, page_checks, frame_checks, blend_checks, example_checks})
    std::ranges::copy(family(), std::back_inserter(all));
  if (names.empty()) return all;
  std::vector<std::string_view> known(all.size());
  std::ranges::transform(all, known.begin(), [](const Check& check) { return std::string_view(check.name); });
  std::vector<Check> chosen(names.size());
  std::ranges::transform(names, chosen.begin(),
                         [&](const std::string& name) { return all[find_name("check", name, known)]; });
  return chosen;
}

std::string fault_in(const Check& check, const Context& context) try {
  const std::uint64_t violations = context.runtime()->guard_violations();
  check.run(context);
  context.finish();
  return context.runtime()->guard_violations() == violations ? "" : "a kernel stored past its buffer";
} catch (const runtime::NoDriver&) {
  throw;
} catch (const Error& error) {
  return error.what();
}

}  // namespace pixkiln::checks
