#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bindings.hpp"

namespace pixkiln::python {

/// Moves a call's keywords into an options struct, which so keeps its defaults. None is the same as no
/// keyword.
class Keywords {
 public:
  Keywords(std::string_view function, nb::dict given) : function_(function), given_(std::move(given)) {}

  /// Calls `use` with the value as a `T`, if there is one.
  template <typename T, typename Use>
  Keywords& with(const char* key, Use use) {
    known_.emplace_back(key);
    if (!given_.contains(key) || given_[key].is_none()) return *this;
    T value{};
    if (!nb::try_cast(given_[key], value)) {
      throw nb::type_error(
          fmt::format("{}: {} cannot be {}", function_, key, nb::repr(given_[key]).c_str()).c_str());
    }
    use(value);
    return *this;
  }

  template <typename Field>
  Keywords& plain(const char* key, Field& field) {
    return with<Field>(key, [&](const Field& value) { field = value; });
  }

  template <typename Field, typename Parse>
  Keywords& text(const char* key, Field& field, Parse parse) {
    return with<std::string>(key, [&](const std::string& value) { field = parse(value); });
  }

  void refuse_others() const {
    for (const auto [key, value] : given_) {
      const auto name = nb::cast<std::string_view>(key);
      if (std::ranges::find(known_, name) != known_.end()) continue;
      throw nb::type_error(
          fmt::format("{} has no option '{}'; it takes {}", function_, name, fmt::join(known_, ", "))
              .c_str());
    }
  }

 private:
  std::string_view function_;
  nb::dict given_;
  std::vector<std::string_view> known_;
};

}  // namespace pixkiln::python
