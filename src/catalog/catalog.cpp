// The declared operations as functions of one image, as `run` chains them. Any other input is a file.
#include "pixkiln/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "catalog/signatures.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln {
namespace {

using graph::Input;

constexpr std::string_view file_key = "file";
constexpr double largest_number = std::numeric_limits<double>::max();

// The inputs that `run` has to be told of. The image so far is the first input, or the first of a list.
std::span<const Input> further_inputs(const graph::Signature& operation) {
  return std::span(operation.inputs).subspan(operation.inputs[0].kind == Input::Kind::list ? 0 : 1);
}

// A number, or the name of a file.
using Source = std::variant<double, std::string>;

std::string take_setting(Settings& settings, std::string_view key) {
  const auto found = settings.extract(std::string(key));
  return found ? found.mapped() : "";
}

Source number_or_file(const graph::Signature& operation, const Input& input, double usual,
                      Settings& settings) {
  std::optional<double> number = usual;
  if (const auto given = settings.extract(input.name)) {
    number = read_number(given.mapped(), false, -largest_number, largest_number);
    if (!number) operation.refuse({input.name, {}, Option::Kind::number, input.name}, given.mapped());
  }
  std::string file = take_setting(settings, file_key);
  if (file.empty()) return *number;
  if (*number != usual)
    throw ArgumentError(fmt::format("{}: give a {} or a file, not both", operation.name, input.name));
  return file;
}

// Takes the inputs' keys out of the settings. An input that was not given has an empty name.
std::vector<Source> take_sources(const graph::Signature& operation, Settings& settings) {
  std::vector<Source> sources;
  for (const Input& input : further_inputs(operation)) {
    if (input.default_number) {
      sources.push_back(number_or_file(operation, input, *input.default_number, settings));
      continue;
    }
    const std::string text = take_setting(settings, input.name);
    const auto number = read_number(text, false, -largest_number, largest_number);
    if (input.kind == Input::Kind::list) {
      for (const std::string_view file : read_items(text)) sources.emplace_back(std::string(file));
    } else if (input.kind == Input::Kind::operand && number) {
      sources.emplace_back(*number);
    } else {
      sources.emplace_back(text);
    }
  }
  return sources;
}

graph::Inputs read_inputs(const graph::Signature& operation, const Image& image,
                          const std::vector<Source>& sources) {
  graph::Inputs inputs{image};
  for (const Source& source : sources) {
    if (const auto* number = std::get_if<double>(&source)) {
      inputs.emplace_back(*number);
    } else if (const auto& file = std::get<std::string>(source); !file.empty()) {
      inputs.emplace_back(read(file, image.context()));
    } else {
      const Input& input = operation.inputs[std::min(inputs.size(), operation.inputs.size() - 1)];
      throw ArgumentError(
          fmt::format("{0}: name the file with the {1}, as in {0}:{1}=a.tif", operation.name, input.name));
    }
  }
  return inputs;
}

[[noreturn]] void refuse_key(const graph::Signature& operation, std::string_view key) {
  std::vector<std::string> names;
  for (const Option& each : catalog::keys_of(operation)) names.push_back(each.name);
  throw ArgumentError(fmt::format("{} has no parameter '{}'; it takes {}", operation.name, key,
                                  names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

ImageFunction bind_settings(const graph::Signature& operation, Settings settings) {
  const std::vector<Source> sources = take_sources(operation, settings);
  const std::shared_ptr<void> options = operation.default_options();
  for (const auto& [key, text] : settings) {
    const Option* option = operation.find(key);
    if (option == nullptr) refuse_key(operation, key);
    if (!text.empty() || !option->optional) operation.set(options.get(), *option, text);
  }
  return [&operation, sources, options](const Image& image) {
    return operation.call(read_inputs(operation, image, sources), options.get()).at(0);
  };
}

// Parameter has four kinds, and programs may rely on that.
Parameter as_parameter(const Option& option) {
  Parameter parameter{option.name, option.help, Parameter::Kind::text, option.default_text};
  if (option.kind == Option::Kind::integer || option.kind == Option::Kind::number) {
    parameter.kind =
        option.kind == Option::Kind::integer ? Parameter::Kind::integer : Parameter::Kind::number;
    parameter.minimum = option.minimum;
    parameter.maximum = option.maximum;
  } else if (option.kind == Option::Kind::flag || !option.choices.empty()) {
    parameter.kind = Parameter::Kind::choice;
    parameter.choices = option.choices;
    if (option.kind == Option::Kind::flag) parameter.choices = {"false", "true"};
  }
  return parameter;
}

std::vector<Operation> list_operations() {
  std::vector<Operation> all;
  for (const graph::Signature* declared : catalog::signatures()) {
    if (!declared->gives_one_image()) continue;
    Operation& operation = all.emplace_back(Operation{declared->name, declared->summary, {}, {}});
    for (const Option& key : catalog::keys_of(*declared)) operation.parameters.push_back(as_parameter(key));
    operation.bind = [declared](const Settings& settings) { return bind_settings(*declared, settings); };
  }
  return all;
}

}  // namespace

std::vector<Option> catalog::keys_of(const graph::Signature& operation) {
  std::vector<Option> keys;
  for (const Input& input : further_inputs(operation)) {
    if (input.default_number) {
      keys.push_back({input.name, input.help, Option::Kind::number, {}, number_text(*input.default_number)});
      keys.push_back({std::string(file_key), "An image to take instead", Option::Kind::path});
      continue;
    }
    std::string_view given_as = "a file";
    if (input.kind == Input::Kind::operand) given_as = "a number or a file";
    if (input.kind == Input::Kind::list) given_as = "the others as files, such as (b.tif,c.tif)";
    keys.push_back({input.name, fmt::format("{}: {}", input.help, given_as), Option::Kind::path});
  }
  keys.insert(keys.end(), operation.options.begin(), operation.options.end());
  return keys;
}

std::vector<std::string> catalog::files_read_by(std::string_view operation) {
  const std::size_t colon = operation.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string& name = find_operation(operation.substr(0, colon)).name;
  const graph::Signature* declared = *std::ranges::find(signatures(), name, &graph::Signature::name);
  Settings settings = parse_settings(name, operation.substr(colon + 1));
  std::vector<std::string> files;
  for (const Source& source : take_sources(*declared, settings)) {
    if (const auto* file = std::get_if<std::string>(&source); file != nullptr && !file->empty())
      files.push_back(*file);
  }
  return files;
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = list_operations();
  return all;
}

const Operation& find_operation(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Operation& operation : operations()) names.push_back(operation.name);
  return operations()[find_name("operation", in_british_spelling(lowercase(name)), names)];
}

ImageFunction parse_operation(std::string_view text) {
  const std::size_t colon = text.find(':');
  const Operation& operation = find_operation(text.substr(0, colon));
  return operation.bind(
      catalog::parse_settings(operation.name, colon == std::string_view::npos ? "" : text.substr(colon + 1)));
}

}  // namespace pixkiln
