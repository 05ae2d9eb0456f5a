#include "pixkiln/catalog.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "pixkiln/error.hpp"

// Each NAME is declared by a function NAME_operation() beside its code.
#define PIXKILN_OPERATIONS(X) \
  X(abs)                      \
  X(add)                      \
  X(bitwise_and)              \
  X(bitwise_not)              \
  X(bitwise_or)               \
  X(bitwise_xor)              \
  X(box_blur)                 \
  X(clamp)                    \
  X(close)                    \
  X(close_safe)               \
  X(convert)                  \
  X(crop)                     \
  X(deskew)                   \
  X(dilate)                   \
  X(divide)                   \
  X(eight_bit)                \
  X(equal)                    \
  X(erode)                    \
  X(exp)                      \
  X(expression)               \
  X(filter_components)        \
  X(flatten)                  \
  X(flip)                     \
  X(gaussian_blur)            \
  X(greater)                  \
  X(greater_equal)            \
  X(grey)                     \
  X(histogram)                \
  X(horizontal_lines)         \
  X(label)                    \
  X(less)                     \
  X(less_equal)               \
  X(log)                      \
  X(max)                      \
  X(min)                      \
  X(multiply)                 \
  X(negate)                   \
  X(not_equal)                \
  X(open)                     \
  X(otsu)                     \
  X(over_white)               \
  X(pack_rgb)                 \
  X(pow)                      \
  X(pyramid_down)             \
  X(pyramid_up)               \
  X(remove_lines)             \
  X(reorder)                  \
  X(resize)                   \
  X(rotate)                   \
  X(sauvola)                  \
  X(seed_fill)                \
  X(sqrt)                     \
  X(subtract)                 \
  X(threshold)                \
  X(turn)                     \
  X(unpack_rgb)               \
  X(vertical_lines)           \
  X(with_alpha)

namespace pixkiln {
namespace {

std::vector<std::string_view> split_settings(std::string_view text) {
  std::vector<std::string_view> settings;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
    if (text[at] != ',' || depth > 0) continue;
    settings.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  settings.push_back(text.substr(start));
  return settings;
}

}  // namespace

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
       split_settings(colon == std::string_view::npos ? "" : text.substr(colon + 1))) {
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
