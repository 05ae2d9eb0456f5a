// An operation's name, help, ranges and defaults, written once. Its typed function checks its options
// with this, and the catalog parses and lists them with it.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "pixkiln/catalog.hpp"

namespace pixkiln::graph {

/// A number or a choice. Both travel as doubles, a choice as the number of its enumerator.
struct Field {
  Parameter parameter;
  /// The enumerator of the first choice.
  int first_choice = 0;

  [[nodiscard]] double parse(std::string_view operation, std::string_view text) const;
  void check(std::string_view operation, double value) const;
  [[nodiscard]] std::string print(double value) const;
};

/// The index of `name`; throws ArgumentError if the operation has no such parameter.
std::size_t find_parameter(const Operation& operation, std::string_view name);

/// Throws ArgumentError unless the image has one of the types.
void require_type(std::string_view operation, const Image& image, std::initializer_list<Sample> types);

/// An operation without options.
Operation declare(std::string name, std::string help, Image (*function)(const Image&));

/// Defaults are those of `Options{}`.
template <typename Options>
class Declaration {
 public:
  Declaration(std::string name, std::string help, Image (*function)(const Image&, const Options&))
      : operation_{std::move(name), std::move(help), {}, {}}, function_(function) {}

  template <typename T>
  Declaration& number(std::string name, T Options::*member, std::string help,
                      double minimum = std::numeric_limits<T>::lowest(),
                      double maximum = std::numeric_limits<T>::max()) {
    const auto kind = std::is_integral_v<T> ? Parameter::Kind::integer : Parameter::Kind::number;
    return add({{std::move(name), std::move(help), kind, {}, minimum, maximum}}, member);
  }

  /// `names` are those of consecutive enumerators, from `first` on.
  template <typename Enum>
  Declaration& choice(std::string name, Enum Options::*member, std::string help,
                      std::vector<std::string> names, Enum first = {}) {
    return add({{std::move(name), std::move(help), Parameter::Kind::choice, {}, 0, 0, std::move(names)},
                static_cast<int>(first)},
               member);
  }

  Declaration& text(std::string name, std::string Options::*member, std::string help) {
    operation_.parameters.push_back(
        {std::move(name), std::move(help), Parameter::Kind::text, Options{}.*member});
    members_.push_back({[](const Options&) {},
                        [member](Options& options, std::string_view typed) { options.*member = typed; }});
    return *this;
  }

  void check(const Options& options) const {
    for (const Member& member : members_) member.check(options);
  }

  [[nodiscard]] Operation operation() const {
    Operation result = operation_;
    result.bind = [self = *this](const Settings& settings) -> ImageFunction {
      Options options{};
      for (const auto& [name, text] : settings) {
        self.members_[find_parameter(self.operation_, name)].parse(options, text);
      }
      return [options, function = self.function_](const Image& image) { return function(image, options); };
    };
    return result;
  }

 private:
  struct Member {
    std::function<void(const Options&)> check;
    std::function<void(Options&, std::string_view)> parse;
  };

  template <typename T>
  Declaration& add(Field field, T Options::*member) {
    using Number = std::conditional_t<std::is_enum_v<T>, int, T>;
    const auto get = [member](const Options& options) -> double {
      return static_cast<Number>(options.*member);
    };
    field.parameter.default_value = field.print(get(Options{}));
    operation_.parameters.push_back(field.parameter);
    members_.push_back(
        {[=, name = operation_.name](const Options& options) { field.check(name, get(options)); },
         [=, name = operation_.name](Options& options, std::string_view typed) {
           options.*member = static_cast<T>(static_cast<Number>(field.parse(name, typed)));
         }});
    return *this;
  }

  Operation operation_;
  Image (*function_)(const Image&, const Options&);
  std::vector<Member> members_;
};

}  // namespace pixkiln::graph
