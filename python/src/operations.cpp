// The catalog, and the operations that it cannot describe: those on several images, and users' kernels.
#include "bindings.hpp"

namespace pixkiln::python {
namespace {

using NumberOrImage = std::variant<double, Image>;

Operand operand(const NumberOrImage& value) {
  return std::visit([](const auto& held) { return Operand(held); }, value);
}

nb::list describe_operations() {
  constexpr std::array<std::string_view, 4> kinds{"integer", "number", "choice", "text"};
  nb::list described;
  for (const Operation& operation : operations()) {
    nb::list parameters;
    for (const Parameter& each : operation.parameters) {
      parameters.append(nb::make_tuple(each.name, each.help, kinds.at(static_cast<std::size_t>(each.kind)),
                                       each.default_value, each.choices));
    }
    described.append(nb::make_tuple(operation.name, operation.help, parameters));
  }
  return described;
}

const std::map<std::string, Image (*)(const Operand&, const Operand&)>& two_operand_functions() {
  static const std::map<std::string, Image (*)(const Operand&, const Operand&)> functions{
      {"add", add},
      {"subtract", subtract},
      {"multiply", multiply},
      {"divide", divide},
      {"pow", pow},
      {"min", min},
      {"max", max},
      {"less", less},
      {"less_equal", less_equal},
      {"greater", greater},
      {"greater_equal", greater_equal},
      {"equal", equal},
      {"not_equal", not_equal},
      {"bitwise_and", bitwise_and},
      {"bitwise_or", bitwise_or},
      {"bitwise_xor", bitwise_xor}};
  return functions;
}

// A number comes with NumPy's name for its type.
KernelArgument kernel_argument(nb::handle given) {
  if (nb::isinstance<Image>(given)) return nb::cast<Image>(given);
  const auto [type, value] = nb::cast<std::pair<std::string, nb::object>>(given);
  if (type == "int32") return nb::cast<std::int32_t>(value);
  if (type == "uint32") return nb::cast<std::uint32_t>(value);
  if (type == "int64") return nb::cast<std::int64_t>(value);
  if (type == "float32") return nb::cast<float>(value);
  if (type == "float64") return nb::cast<double>(value);
  throw ArgumentError("a kernel takes images, int32, uint32, int64, float32 and float64, and was given " +
                      type);
}

Image launch_kernel(const Context& context, const std::string& name, const std::string& source,
                    std::array<int, 3> sizes, std::string_view type, const nb::list& given,
                    std::optional<std::array<int, 2>> items, std::optional<std::array<int, 2>> group,
                    bool zeroed) {
  std::vector<KernelArgument> arguments;
  for (const nb::handle each : given) arguments.push_back(kernel_argument(each));
  const nb::gil_scoped_release unlocked;
  Kernels kernels(context);
  kernels.add(name, source);
  return kernels.launch(name, {sizes[0], sizes[1], sizes[2], parse_sample(type)}, arguments,
                        {items, group, zeroed});
}

Connectivity connectivity_of(int neighbours) {
  if (neighbours != 4 && neighbours != 8)
    throw ArgumentError("connectivity is " + std::to_string(neighbours) + ", and must be 4 or 8");
  return neighbours == 4 ? Connectivity::four : Connectivity::eight;
}

}  // namespace

void bind_operations(nb::module_& module) {
  module.def("operations", describe_operations);
  module.def(
      "apply",
      [](std::size_t index, const Image& image, const Settings& settings) {
        return operations().at(index).bind(settings)(image);
      },
      Unlocked());
  module.def("takes_two", [](const std::string& name) { return two_operand_functions().contains(name); });
  module.def(
      "combine",
      [](const std::string& name, const NumberOrImage& a, const NumberOrImage& b) {
        return two_operand_functions().at(name)(operand(a), operand(b));
      },
      Unlocked());
  module.def("select", [](const Image& mask, const NumberOrImage& a, const NumberOrImage& b) {
    return select(mask, operand(a), operand(b));
  });
  module.def("lookup", lookup, Unlocked());
  module.def("split", split);
  module.def("merge", merge);
  module.def(
      "seed_fill",
      [](const Image& mask, const Image& seeds, int neighbours) {
        return seed_fill(seeds, mask, {connectivity_of(neighbours)});
      },
      Unlocked());
  module.def(
      "components",
      [](const Image& image, int neighbours) {
        std::vector<std::array<int, 5>> found;
        for (const auto& [box, area] : components(image, {connectivity_of(neighbours)}))
          found.push_back({box.x, box.y, box.width, box.height, area});
        return found;
      },
      Unlocked());
  module.def(
      "find_skew",
      [](const Image& image) {
        const Skew skew = find_skew(image);
        return std::pair(skew.degrees, skew.confidence);
      },
      Unlocked());
  module.def("expression", [](const std::string& code, const std::vector<Image>& inputs,
                              const std::string& to, const std::map<std::string, double>& scalars) {
    return expression(code, inputs, {to == "same" ? std::nullopt : std::optional(parse_sample(to)), scalars});
  });
  module.def("launch", launch_kernel, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
}

}  // namespace pixkiln::python
