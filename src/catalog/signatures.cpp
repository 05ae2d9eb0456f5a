#include "catalog/signatures.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "catalog/operation_list.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

#define PIXKILN_PROTOTYPE(name) const graph::Signature& name##_signature();
PIXKILN_FOR_EACH_OPERATION(PIXKILN_PROTOTYPE)

namespace catalog {

const std::vector<const graph::Signature*>& signatures() {
#define PIXKILN_ADDRESS(name) &name##_signature(),
  static const std::vector<const graph::Signature*> all{PIXKILN_FOR_EACH_OPERATION(PIXKILN_ADDRESS)};
  return all;
}

Settings parse_settings(std::string_view operation, std::string_view text) {
  Settings settings;
  for (const std::string_view setting : split_at_commas(text)) {
    if (trim(setting).empty()) continue;
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw ArgumentError(
          fmt::format("{0}: '{1}' must be key=value; `pixkiln ops {0}` lists the keys", operation, setting));
    }
    const std::string key = in_british_spelling(lowercase(trim(setting.substr(0, equals))));
    if (!settings.emplace(key, trim(setting.substr(equals + 1))).second)
      throw ArgumentError(fmt::format("{}: {} is given twice", operation, key));
  }
  return settings;
}

Example::Example(const graph::Signature& operation)
    : operation_(&operation), options_(operation.default_options()) {
  Settings settings = parse_settings(operation.name, operation.example_settings);
  for (const graph::Input& input : operation.inputs) {
    const auto number = settings.extract(input.name);
    numbers_.push_back(number ? parse_number<double>(number.mapped()) : std::nullopt);
  }
  for (const auto& [key, text] : settings) {
    const Option* option = operation.find(key);
    if (option == nullptr)
      throw ArgumentError(fmt::format("the example of {} sets '{}', which it lacks", operation.name, key));
    operation.set(options_.get(), *option, text);
  }
}

std::vector<Shape> Example::shapes(int width, int height) const {
  std::vector<Shape> shapes = operation_->example_images;
  if (shapes.empty()) {
    for (std::size_t index = 0; index < numbers_.size(); ++index) {
      const Types types = operation_->inputs[index].types;
      if (!numbers_[index])
        shapes.push_back({.type = types.contains(Sample::u8) ? Sample::u8 : types.list()[0]});
    }
  }
  for (Shape& shape : shapes) {
    if (shape.width == 0) shape = {width, height, shape.channels, shape.type};
  }
  return shapes;
}

std::vector<Image> Example::call(const std::vector<Image>& images) const {
  graph::Inputs inputs;
  std::size_t used = 0;
  for (const std::optional<double>& number : numbers_)
    inputs.push_back(number ? Operand(*number) : Operand(images.at(used++)));
  // The rest of a list.
  for (; used < images.size(); ++used) inputs.emplace_back(images[used]);
  return operation_->call(inputs, options_.get());
}

std::optional<graph::Reach> Example::reach() const {
  if (!operation_->reach_with) return std::nullopt;
  return operation_->reach_with(options_.get());
}

}  // namespace catalog
}  // namespace pixkiln
