// The declared operations, and the few functions on images that give no image.
#include <fmt/format.h>

#include "catalog/signatures.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

nb::dict describe_input(const graph::Input& input) {
  constexpr std::array<std::string_view, 3> kinds{"image", "operand", "list"};
  nb::dict entry;
  entry["name"] = input.name;
  entry["help"] = input.help;
  entry["kind"] = kinds.at(static_cast<std::size_t>(input.kind));
  entry["types"] = input.types.names();
  entry["default"] = input.default_number;
  entry["spread"] = input.spread;
  return entry;
}

nb::dict describe_operation(const graph::Signature& operation) {
  nb::list inputs;
  for (const graph::Input& input : operation.inputs) inputs.append(describe_input(input));
  nb::list outputs;
  for (const graph::Output& output : operation.outputs)
    outputs.append(nb::make_tuple(output.name, output.help, output.is_list));
  nb::list images;
  for (const Shape& shape : catalog::Example(operation).shapes(0, 0))
    images.append(nb::make_tuple(shape.width, shape.height, shape.channels, name(shape.type)));
  nb::dict entry;
  entry["name"] = operation.name;
  entry["help"] = operation.summary;
  entry["inputs"] = inputs;
  entry["outputs"] = outputs;
  entry["options"] = describe_options(operation);
  entry["example_settings"] = catalog::parse_settings(operation.name, operation.example_settings);
  entry["example_images"] = images;
  return entry;
}

std::shared_ptr<void> options_of(const graph::Signature& operation, const nb::dict& keywords) {
  std::shared_ptr<void> options = operation.default_options();
  store_keywords(operation, keywords, options.get());
  return options;
}

std::vector<Image> call_operation(std::size_t index, const nb::list& values, const nb::dict& keywords) {
  const graph::Signature& operation = *catalog::signatures().at(index);
  graph::Inputs inputs;
  inputs.reserve(values.size());
  for (const nb::handle value : values) {
    const graph::Input& input = operation.inputs[std::min(inputs.size(), operation.inputs.size() - 1)];
    if (nb::isinstance<Image>(value)) {
      inputs.emplace_back(nb::cast<const Image&>(value));
    } else if (input.kind == graph::Input::Kind::operand) {
      inputs.emplace_back(nb::cast<double>(value));
    } else {
      throw ArgumentError(fmt::format("{}: {} cannot be a number, such as {}", operation.name, input.name,
                                      nb::repr(value).c_str()));
    }
  }
  const std::shared_ptr<void> options = options_of(operation, keywords);
  const nb::gil_scoped_release unlocked;
  return operation.call(inputs, options.get());
}

std::optional<std::pair<int, int>> reach_of(std::size_t index, const nb::dict& keywords) {
  const graph::Signature& operation = *catalog::signatures().at(index);
  if (!operation.reach_with) return std::nullopt;
  const graph::Reach reach = operation.reach_with(options_of(operation, keywords).get());
  return std::pair(reach.rows, reach.columns);
}

std::vector<std::array<int, 5>> list_components(const Image& image, int neighbours) {
  if (neighbours != 4 && neighbours != 8)
    throw ArgumentError(fmt::format("components: connectivity is {}, and must be 4 or 8", neighbours));
  std::vector<std::array<int, 5>> found;
  for (const auto& [box, area] :
       components(image, {neighbours == 4 ? Connectivity::four : Connectivity::eight}))
    found.push_back({box.x, box.y, box.width, box.height, area});
  return found;
}

}  // namespace

void bind_operations(nb::module_& module) {
  module.def("operations", [] {
    nb::list described;
    for (const graph::Signature* operation : catalog::signatures())
      described.append(describe_operation(*operation));
    return described;
  });
  module.def("apply", call_operation);
  module.def("reach", reach_of);
  module.def("components", list_components, Unlocked());
  module.def(
      "find_skew",
      [](const Image& image) {
        const Skew skew = find_skew(image);
        return std::pair(skew.degrees, skew.confidence);
      },
      Unlocked());
}

}  // namespace pixkiln::python
