#include "ops/own_code/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "graph/signature.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::own_code {
namespace {

using Words = std::span<const std::string_view>;

template <typename To, typename From>
bool holds_value(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return !std::isfinite(value) || std::abs(static_cast<double>(value)) <= std::numeric_limits<To>::max();
  } else if constexpr (std::is_floating_point_v<From>) {
    return value == std::trunc(value) && value >= static_cast<From>(std::numeric_limits<To>::min()) &&
           value < std::ldexp(1.0, std::numeric_limits<To>::digits);
  } else {
    // Of the same size, -1 is a way to write all bits.
    return std::in_range<To>(value) || sizeof(To) == sizeof(From);
  }
}

template <typename To>
bool add_as(runtime::Arguments& arguments, const KernelArgument& number) {
  const auto add = [&]<typename From>(const From& value) {
    if constexpr (std::is_arithmetic_v<From>) {
      if (!holds_value<To>(value)) return false;
      arguments.add(static_cast<To>(value));
    }
    return std::is_arithmetic_v<From>;
  };
  return std::visit(add, number);
}

constexpr std::array<ScalarType, 10> scalar_types{
    {{"char", {Sample::u8, Sample::i8}, add_as<std::int8_t>},
     {"uchar", {Sample::u8, Sample::i8}, add_as<std::uint8_t>},
     {"short", {Sample::u16, Sample::i16}, add_as<std::int16_t>},
     {"ushort", {Sample::u16, Sample::i16}, add_as<std::uint16_t>},
     {"int", {Sample::bit, Sample::i32}, add_as<std::int32_t>},
     {"uint", {Sample::bit, Sample::i32}, add_as<std::uint32_t>},
     {"long", {}, add_as<std::int64_t>},
     {"ulong", {}, add_as<std::uint64_t>},
     {"float", {Sample::f32}, add_as<float>},
     {"double", {Sample::f64}, add_as<double>}}};

bool is_letter_or_digit(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Names, numbers and single signs, without comments.
std::vector<std::string_view> words_of(std::string_view source) {
  std::vector<std::string_view> words;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = std::min(source.find('\n'), source.size());
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size() - 2) + 2;
    } else if (source[0] > ' ' && source[0] != '\\') {
      if (is_letter_or_digit(source[0]))
        length = std::ranges::find_if_not(source, is_letter_or_digit) - source.begin();
      words.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return words;
}

// What `name` stands for, if just one `typedef` or `#define` says so.
Words meaning_of(std::string_view name, Words source) {
  std::vector<Words> found;
  for (auto word = source.begin(); word != source.end(); ++word) {
    if (*word == "typedef") {
      const auto end = std::find(word, source.end(), ";");
      if (end - word > 2 && end[-1] == name) found.emplace_back(word + 1, end - 1);
    } else if (*word == "define" && source.end() - word > 2 && word[1] == name) {
      const auto on_next_line = [&](std::string_view later) {
        return std::find(word->data(), later.data(), '\n') != later.data();
      };
      found.emplace_back(word + 2, std::find_if(word + 2, source.end(), on_next_line));
    }
  }
  return found.size() == 1 ? found[0] : Words();
}

const ScalarType* type_of(Words words, Words source, int depth = 0) {
  constexpr int deepest = 8;
  constexpr std::array<std::string_view, 5> qualifiers{"const", "volatile", "signed", "private", "__private"};
  std::string sign;
  std::vector<std::string_view> names;
  for (const std::string_view word : words) {
    if (word == "unsigned") {
      sign = "u";
    } else if (std::ranges::count(qualifiers, word) == 0) {
      names.push_back(word);
    }
  }
  if (names.empty() && !sign.empty()) names = {"int"};
  if (names.size() == 2 && names[1] == "int") names.pop_back();
  if (names.size() != 1) return nullptr;
  const auto* found = std::ranges::find(scalar_types, sign.append(names[0]), &ScalarType::name);
  if (found != scalar_types.end()) return found;
  return depth < deepest ? type_of(meaning_of(names[0], source), source, depth + 1) : nullptr;
}

std::optional<KernelParameter> read_parameter(Words words, Words source) {
  // PK_IMAGE ( type... , name )
  if (words.size() >= 6 && words[0] == "PK_IMAGE") {
    return KernelParameter{std::string(words[words.size() - 2]), true,
                           type_of(words.subspan(2, words.size() - 5), source)};
  }
  const auto is_name = [](std::string_view word) { return is_letter_or_digit(word[0]); };
  if (words.size() < 2 || !std::ranges::all_of(words, is_name)) return std::nullopt;
  return KernelParameter{std::string(words.back()), false, type_of(words.first(words.size() - 1), source)};
}

// From after the opening parenthesis of the kernel's parameters, if there is only one such place.
Words parameter_list(std::string_view kernel, Words source) {
  std::vector<Words> found;
  for (std::size_t at = 1; at + 1 < source.size(); ++at) {
    // An attribute may stand between `void` and the name.
    if (source[at] == kernel && source[at + 1] == "(" && (source[at - 1] == "void" || source[at - 1] == ")"))
      found.push_back(source.subspan(at + 2));
  }
  return found.size() == 1 ? found[0] : Words();
}

}  // namespace

std::vector<KernelParameter> parameters_of(std::string_view kernel, std::string_view source) {
  const std::vector<std::string_view> words = words_of(source);
  const Words list = parameter_list(kernel, words);
  std::vector<KernelParameter> parameters;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == "(") ++depth;
    if (list[at] == ")") --depth;
    if (depth > 0 || (depth == 0 && list[at] != ",")) continue;
    const std::optional<KernelParameter> parameter = read_parameter(list.subspan(start, at - start), words);
    if (!parameter) break;
    parameters.push_back(*parameter);
    if (depth < 0) return parameters;
    start = at + 1;
  }
  return {};
}

void check_result(std::string_view kernel, const KernelParameter& parameter, Sample type) {
  if (!parameter.is_image) {
    throw ArgumentError(fmt::format("{}: its first parameter, '{}', is the result, and must be a PK_IMAGE",
                                    kernel, parameter.name));
  }
  if (parameter.type == nullptr || parameter.type->samples.contains(type)) return;
  throw ArgumentError(fmt::format("{}: '{}' has pixels of {}, and the result was asked for as {}", kernel,
                                  parameter.name, parameter.type->name, name(type)));
}

void check_image(std::string_view kernel, const KernelParameter& parameter, const Image& image) {
  if (!parameter.is_image)
    throw ArgumentError(fmt::format("{}: '{}' is a number, and was given an image", kernel, parameter.name));
  if (parameter.type == nullptr || parameter.type->samples.contains(image.type())) return;
  const std::string subject =
      fmt::format("{}: '{}' has pixels of {}", kernel, parameter.name, parameter.type->name);
  const std::vector<Sample> fitting = parameter.type->samples.list();
  if (fitting.empty()) throw ArgumentError(subject + ", which no image has");
  // Advice must lead to the type that has the kernel's sign.
  const bool is_unsigned = parameter.type->name.starts_with('u') && fitting[0] != Sample::bit;
  graph::require_type(subject + ", so it", image, {is_unsigned ? fitting.front() : fitting.back()});
}

void add_number(std::string_view kernel, const KernelParameter& parameter, const KernelArgument& number,
                runtime::Arguments& arguments) {
  if (parameter.is_image)
    throw ArgumentError(fmt::format("{}: '{}' is an image, and was given a number", kernel, parameter.name));
  const auto add = [&]<typename T>(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      if (parameter.type == nullptr) {
        arguments.add(value);
      } else if (!parameter.type->add(arguments, number)) {
        throw ArgumentError(fmt::format("{}: '{}' has the type {}, which cannot hold {}", kernel,
                                        parameter.name, parameter.type->name, value));
      }
    }
  };
  std::visit(add, number);
}

}  // namespace pixkiln::own_code
