#include "pixkiln/catalog.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "pixkiln/error.hpp"

// Each NAME is declared by a function NAME_operation() beside its code.
#define PIXKILN_OPERATIONS(X) \
  X(convert)                  \
  X(crop)                     \
  X(eight_bit)                \
  X(grey)                     \
  X(histogram)                \
  X(otsu)                     \
  X(over_white)               \
  X(pyramid_down)             \
  X(pyramid_up)               \
  X(resize)                   \
  X(threshold)                \
  X(with_alpha)

namespace pixkiln {

#define PIXKILN_DECLARE(name) Operation name##_operation();
PIXKILN_OPERATIONS(PIXKILN_DECLARE)

const std::vector<Operation>& operations() {
#define PIXKILN_LIST(name) name##_operation(),
  static const std::vector<Operation> all{PIXKILN_OPERATIONS(PIXKILN_LIST)};
  return all;
}

const Operation& find_operation(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Operation& operation : operations()) names.push_back(operation.name);
  return operations()[find_name("operation", name, names)];
}

ImageFunction parse_operation(std::string_view text) {
  const std::size_t colon = text.find(':');
  const Operation& operation = find_operation(text.substr(0, colon));
  Settings settings;
  for (const std::string_view setting :
       split_text(colon == std::string_view::npos ? "" : text.substr(colon + 1), ',')) {
    if (trim(setting).empty()) continue;
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw ArgumentError(fmt::format("{}: '{}' must be key=value; `pixkiln ops {}` lists the keys",
                                      operation.name, setting, operation.name));
    }
    const std::string key = lowercase(trim(setting.substr(0, equals)));
    if (!settings.emplace(key, trim(setting.substr(equals + 1))).second) {
      throw ArgumentError(fmt::format("{}: {} is given twice", operation.name, key));
    }
  }
  return operation.bind(settings);
}

}  // namespace pixkiln
