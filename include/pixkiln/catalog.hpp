// The operations by name, for front ends.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct Parameter {
  enum class Kind { integer, number, choice, text };

  std::string name;
  std::string help;
  Kind kind = Kind::integer;
  /// As it would be typed.
  std::string default_value{};
  double minimum = 0;
  double maximum = 0;
  std::vector<std::string> choices{};
};

/// Values as they were typed, by parameter name.
using Settings = std::map<std::string, std::string>;
using ImageFunction = std::function<Image(const Image&)>;

struct Operation {
  std::string name;
  std::string help;
  std::vector<Parameter> parameters;
  /// Throws ArgumentError for an unknown parameter or a wrong value. Opens no device.
  std::function<ImageFunction(const Settings&)> bind;
};

/// In order of name.
const std::vector<Operation>& operations();
/// Throws ArgumentError if there is none of that name.
const Operation& find_operation(std::string_view name);
/// Reads `NAME` or `NAME:key=value,key=value`. A comma between parentheses belongs to its value.
ImageFunction parse_operation(std::string_view text);

}  // namespace pixkiln
#pragma GCC visibility pop
