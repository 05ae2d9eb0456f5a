// The declared operations, and the few functions on images that give no image.
#include <fmt/format.h>

#include "catalog/signatures.hpp"
#include "keywords.hpp"
#include "pixkiln/colour.hpp"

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

ComponentOptions connecting(std::string_view operation, int neighbours) {
  if (neighbours != 4 && neighbours != 8)
    throw ArgumentError(fmt::format("{}: connectivity is {}, and must be 4 or 8", operation, neighbours));
  return {neighbours == 4 ? Connectivity::four : Connectivity::eight};
}

std::vector<std::array<int, 5>> list_components(const Image& image, int neighbours) {
  std::vector<std::array<int, 5>> found;
  for (const auto& [box, area] : components(image, connecting("components", neighbours)))
    found.push_back({box.x, box.y, box.width, box.height, area});
  return found;
}

// `images` is the mask, and then any image to measure.
nb::list list_regions(const std::vector<Image>& images, int neighbours) {
  const ComponentOptions options = connecting("regions", neighbours);
  const std::vector<Region> found = [&] {
    const nb::gil_scoped_release unlocked;
    return images.size() > 1 ? regions(images[0], images[1], options) : regions(images.at(0), options);
  }();
  nb::list listed;
  for (const Region& region : found) {
    listed.append(nb::make_tuple(region.box.x, region.box.y, region.box.width, region.box.height, region.area,
                                 nb::make_tuple(region.centroid_x, region.centroid_y), region.mean));
  }
  return listed;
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
  module.def("regions", list_regions);
  module.def("percentiles", percentiles, Unlocked());
  module.def("otsu_levels", otsu_levels, Unlocked());
  module.def(
      "find_skew",
      [](const Image& image) {
        const Skew skew = find_skew(image);
        return std::pair(skew.degrees, skew.confidence);
      },
      Unlocked());
}

}  // namespace pixkiln::python
