// Declares the fields of an options struct: a name, help and range for each. The defaults are the struct's.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "base/option_table.hpp"
#include "base/text.hpp"

/// A field that lies deeper in the struct, or has another name than its option: PIXKILN_FIELD(picture.bob).
/// For any other, a pointer to the member will do.
#define PIXKILN_FIELD(path) \
  ::pixkiln::FieldPath(     \
      #path, [](auto& options) -> auto& { return options.path; })

namespace pixkiln {

template <typename Reach>
struct FieldPath : Reach {
  FieldPath(std::string_view spelled, Reach reach) : Reach(reach), path(spelled) {}
  std::string_view path;
};

template <typename T>
struct WithoutOptional {
  using Type = T;
};
template <typename T>
struct WithoutOptional<std::optional<T>> {
  using Type = T;
};

/// Each method that declares an option returns it, for details such as its place in the command's help. The
/// reference lasts until the next is declared. Flags, numbers and choices may be a std::optional.
template <typename Options, typename Table = OptionTable>
class DeclaredOptions : public Table {
  template <typename Where>
  using Stored = std::remove_cvref_t<std::invoke_result_t<Where, Options&>>;
  template <typename Where>
  using Value = typename WithoutOptional<Stored<Where>>::Type;

 public:
  /// Throws ArgumentError for a value that is out of its range.
  void check(const Options& values) const { this->check_values(&values); }

  /// The command's help lists the options that follow under this.
  void heading(std::string text) { heading_ = std::move(text); }

  template <typename Where>
  Option& flag(std::string name, Where where, std::string help) {
    Option& option = add(std::move(name), where, std::move(help), Option::Kind::flag, read_flag);
    if (const std::optional<bool> usual = default_of(where)) option.default_text = *usual ? "true" : "false";
    return option;
  }

  template <typename Where, typename T = Value<Where>>
  Option& number(std::string name, Where where, std::string help,
                 double minimum = std::numeric_limits<Value<Where>>::lowest(),
                 double maximum = std::numeric_limits<Value<Where>>::max()) {
    constexpr bool whole = std::is_integral_v<T>;
    Option& option =
        add(std::move(name), where, std::move(help), whole ? Option::Kind::integer : Option::Kind::number,
            [=](std::string_view text) { return read_number(text, whole, minimum, maximum); });
    option.minimum = minimum;
    option.maximum = maximum;
    if (const std::optional<double> usual = default_of(where)) option.default_text = number_text(*usual);
    option.fault = [=](const void* values) -> std::optional<std::string> {
      const std::optional<double> value = field_of(where, values);
      if (!value || (*value >= minimum && *value <= maximum)) return std::nullopt;
      return number_text(*value);
    };
    return option;
  }

  /// `names` are those of consecutive enumerators, from `first` on.
  template <typename Where, typename Enum = Value<Where>>
  Option& choice(std::string name, Where where, std::string help, const std::vector<std::string>& names,
                 Value<Where> first = {}) {
    const int offset = static_cast<int>(first);
    Option& option =
        add(std::move(name), where, std::move(help), Option::Kind::choice, [=](std::string_view text) {
          const std::optional<int> index = read_choice(text, names);
          return index ? std::optional(*index + offset) : std::nullopt;
        });
    option.choices = names;
    if (const std::optional<Enum> usual = default_of(where))
      option.default_text = names.at(static_cast<int>(*usual) - offset);
    option.fault = [=, count = std::ssize(names)](const void* values) -> std::optional<std::string> {
      const std::optional<Enum> value = field_of(where, values);
      const int number = static_cast<int>(value.value_or(first));
      if (number >= offset && number - offset < count) return std::nullopt;
      return number_text(number);
    };
    return option;
  }

  /// A choice with a parser of its own, which knows synonyms and throws for any other name. Python's type
  /// is a Literal of `names`, or without them `str`.
  template <typename Where, typename T>
  Option& named(std::string name, Where where, std::string help, T (*parse)(std::string_view),
                const std::vector<std::string>& names = {}) {
    Option& option = add(std::move(name), where, std::move(help), Option::Kind::choice,
                         [parse](std::string_view text) { return std::optional(parse(text)); });
    option.choices = names;
    return option;
  }

  /// Of a std::string or a std::filesystem::path.
  template <typename Where>
  Option& text(std::string name, Where where, std::string help) {
    const auto kind = std::is_same_v<Value<Where>, std::string> ? Option::Kind::text : Option::Kind::path;
    Option& option = add(std::move(name), where, std::move(help), kind,
                         [](std::string_view typed) { return std::optional(typed); });
    option.default_text = default_of(where);
    return option;
  }

  /// Of a std::vector of numbers, each within the range.
  template <typename Where, typename T = typename Value<Where>::value_type>
  Option& list(std::string name, Where where, std::string help,
               double minimum = std::numeric_limits<T>::lowest(),
               double maximum = std::numeric_limits<T>::max()) {
    const auto read = [=](std::string_view text) -> std::optional<std::vector<T>> {
      const auto numbers = read_list(text, std::is_integral_v<T>, minimum, maximum);
      if (!numbers) return std::nullopt;
      return std::vector<T>(numbers->begin(), numbers->end());
    };
    Option& option = add(std::move(name), where, std::move(help), Option::Kind::list, read);
    option.minimum = minimum;
    option.maximum = maximum;
    option.python_type = std::is_integral_v<T> ? "Sequence[int]" : "Sequence[float]";
    const std::vector<T> usual = default_of(where);
    if (!usual.empty()) option.default_text = list_text({usual.begin(), usual.end()});
    option.fault = [=](const void* values) -> std::optional<std::string> {
      const std::vector<T>& all = field_of(where, values);
      if (std::ranges::all_of(all, [=](T each) { return each >= minimum && each <= maximum; })) return {};
      return list_text({all.begin(), all.end()});
    };
    return option;
  }

  /// Of a std::vector of rows, each a std::vector<double>.
  template <typename Where>
  Option& matrix(std::string name, Where where, std::string help) {
    Option& option = add(std::move(name), where, std::move(help), Option::Kind::matrix, read_matrix);
    if (!default_of(where).empty()) option.default_text = matrix_text(default_of(where));
    option.fault = [=](const void* values) -> std::optional<std::string> {
      std::string text = matrix_text(field_of(where, values));
      return read_matrix(text) ? std::nullopt : std::optional(std::move(text));
    };
    return option;
  }

  /// Of a std::map from strings to strings or doubles.
  template <typename Where>
  Option& pairs(std::string name, Where where, std::string help) {
    constexpr bool numbers = std::is_same_v<typename Value<Where>::mapped_type, double>;
    Option& option = start(std::move(name), where, std::move(help), Option::Kind::pairs);
    option.python_type = numbers ? "Mapping[str, float]" : "Mapping[str, object]";
    option.store = [where](void* values, std::string_view text) {
      const auto pairs = read_pairs(text);
      if (!pairs) return false;
      for (const auto& [key, value] : *pairs) {
        if constexpr (numbers) {
          const auto number = parse_number<double>(trim(value));
          if (!number) return false;
          field_of(where, values)[key] = *number;
        } else {
          field_of(where, values)[key] = value;
        }
      }
      return true;
    };
    return option;
  }

  /// Text that `parse` reads into any fields, or refuses with false. `expected` completes "and must be".
  Option& form(std::string name, std::string help, std::string expected,
               bool (*parse)(std::string_view text, Options& values)) {
    Option& option = this->options.emplace_back(Option{std::move(name), std::move(help), Option::Kind::form});
    option.field = option.name;
    option.heading = heading_;
    option.expected = std::move(expected);
    option.store = [parse](void* values, std::string_view text) {
      return parse(text, *static_cast<Options*>(values));
    };
    return option;
  }

  /// Takes over all options of a struct within this one.
  template <typename Reach>
  void include(FieldPath<Reach> where, const DeclaredOptions<Stored<Reach>>& part) {
    for (Option option : part.options) {
      option.field = std::string(where.path).append(".").append(option.field);
      option.store = [where, store = option.store](void* values, std::string_view text) {
        return store(&field_of(where, values), text);
      };
      if (option.fault) {
        option.fault = [where, fault = option.fault](const void* values) {
          return fault(&field_of(where, values));
        };
      }
      this->options.push_back(std::move(option));
    }
  }

 private:
  template <typename Where>
  static auto& field_of(const Where& where, void* values) {
    return std::invoke(where, *static_cast<Options*>(values));
  }

  template <typename Where>
  static const auto& field_of(const Where& where, const void* values) {
    return std::invoke(where, *static_cast<const Options*>(values));
  }

  template <typename Where>
  static Stored<Where> default_of(const Where& where) {
    const Options usual{};
    return std::invoke(where, usual);
  }

  template <typename Where>
  Option& start(std::string name, const Where& where, std::string help, Option::Kind kind) {
    Option& option = this->options.emplace_back(Option{std::move(name), std::move(help), kind});
    option.field = option.name;
    if constexpr (!std::is_member_pointer_v<Where>) option.field = where.path;
    option.heading = heading_;
    option.optional = !std::is_same_v<Stored<Where>, Value<Where>>;
    return option;
  }

  // `read` gives the value of a text, or nothing.
  template <typename Where, typename Read>
  Option& add(std::string name, Where where, std::string help, Option::Kind kind, Read read) {
    Option& option = start(std::move(name), where, std::move(help), kind);
    option.store = [where, read = std::move(read)](void* values, std::string_view text) {
      const auto value = read(text);
      if (value) field_of(where, values) = static_cast<Value<Where>>(*value);
      return value.has_value();
    };
    return option;
  }

  std::string heading_;
};

/// The options of a job, as `describe` declares them.
template <typename Options>
DeclaredOptions<Options> declare_job(std::string_view name, void (*describe)(DeclaredOptions<Options>&)) {
  DeclaredOptions<Options> declared;
  declared.name = name;
  declared.is_job = true;
  describe(declared);
  return declared;
}

}  // namespace pixkiln
