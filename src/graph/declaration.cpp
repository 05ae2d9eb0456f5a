#include "graph/declaration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::graph {
namespace {

[[noreturn]] void refuse(std::string_view operation, const Parameter& parameter, std::string_view value) {
  std::string expected = parameter.kind == Parameter::Kind::integer ? "a whole number" : "a finite number";
  if (parameter.kind == Parameter::Kind::choice) {
    expected = fmt::format("one of {}", fmt::join(parameter.choices, ", "));
  } else if (parameter.maximum < std::numeric_limits<double>::max()) {
    expected += fmt::format(" from {} to {}", parameter.minimum, parameter.maximum);
  }
  throw ArgumentError(
      fmt::format("{}: {} is '{}', and must be {}", operation, parameter.name, value, expected));
}

}  // namespace

double Field::parse(std::string_view operation, std::string_view text) const {
  if (parameter.kind == Parameter::Kind::choice) {
    const auto found = std::find(parameter.choices.begin(), parameter.choices.end(), lowercase(text));
    if (found == parameter.choices.end()) refuse(operation, parameter, text);
    return static_cast<double>(found - parameter.choices.begin() + first_choice);
  }
  const auto value = parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
  if (!value || (parameter.kind == Parameter::Kind::integer && *value != std::trunc(*value))) {
    refuse(operation, parameter, text);
  }
  check(operation, *value);
  return *value;
}

void Field::check(std::string_view operation, double value) const {
  const bool valid =
      parameter.kind == Parameter::Kind::choice
          ? value >= first_choice && value - first_choice < static_cast<double>(parameter.choices.size())
          : value >= parameter.minimum && value <= parameter.maximum;
  if (!valid) refuse(operation, parameter, fmt::format("{}", value));
}

std::string Field::print(double value) const {
  if (parameter.kind != Parameter::Kind::choice) return fmt::format("{}", value);
  return parameter.choices.at(static_cast<int>(value) - first_choice);
}

std::size_t find_parameter(const Operation& operation, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.name == name) return names.size();
    names.push_back(parameter.name);
  }
  throw ArgumentError(fmt::format("{} has no parameter '{}'; it takes {}", operation.name, name,
                                  names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

void require_type(std::string_view operation, const Image& image, std::initializer_list<Sample> types) {
  if (std::find(types.begin(), types.end(), image.type()) != types.end()) return;
  std::vector<std::string_view> names(types.size());
  std::transform(types.begin(), types.end(), names.begin(), [](Sample type) { return name(type); });
  const std::string remedy =
      *types.begin() == Sample::u8 ? "eight_bit" : fmt::format("convert:to={}", names[0]);
  throw ArgumentError(fmt::format("{} takes {}, and the image is {}; put {} before it", operation,
                                  fmt::join(names, " or "), to_string(image.shape()), remedy));
}

Operation declare(std::string name, std::string help, Image (*function)(const Image&)) {
  Operation operation{std::move(name), std::move(help), {}, {}};
  operation.bind = [operation, function](const Settings& settings) -> ImageFunction {
    for (const auto& setting : settings) find_parameter(operation, setting.first);
    return function;
  };
  return operation;
}

}  // namespace pixkiln::graph
