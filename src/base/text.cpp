#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pixkiln/error.hpp"

namespace pixkiln {

std::size_t find_name(std::string_view what, std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), lowercase(trim(text)));
  if (found == names.end()) {
    throw ArgumentError(
        fmt::format("there is no {} '{}'; choose one of {}", what, text, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

}  // namespace pixkiln
