// Whole kernels of the user's.
#include "bindings.hpp"
#include "ops/own_code/parameters.hpp"

namespace pixkiln::python {
namespace {

// A number comes with NumPy's name for its type. Python's own float has none: it is a double where launch()
// will convert it, and a float where the parameter's type is not known.
KernelArgument kernel_argument(nb::handle given, bool will_be_converted) {
  if (nb::isinstance<Image>(given)) return nb::cast<Image>(given);
  const auto [type, value] = nb::cast<std::pair<std::string, nb::object>>(given);
  if (type == "int32") return nb::cast<std::int32_t>(value);
  if (type == "uint32") return nb::cast<std::uint32_t>(value);
  if (type == "int64") return nb::cast<std::int64_t>(value);
  if (type == "float64" || (type == "float" && will_be_converted)) return nb::cast<double>(value);
  return nb::cast<float>(value);
}

Image launch_kernel(const Context& context, const std::string& name, const std::string& source,
                    std::array<int, 3> sizes, std::string_view type, const nb::list& given,
                    std::optional<std::array<int, 2>> items, std::optional<std::array<int, 2>> group,
                    bool zeroed) {
  const std::vector<own_code::KernelParameter> parameters = own_code::parameters_of(name, source);
  std::vector<KernelArgument> arguments;
  for (const nb::handle each : given) {
    const std::size_t place = arguments.size() + 1;
    arguments.push_back(
        kernel_argument(each, place < parameters.size() && parameters[place].type != nullptr));
  }
  const nb::gil_scoped_release unlocked;
  Kernels kernels(context);
  kernels.add(name, source);
  return kernels.launch(name, {sizes[0], sizes[1], sizes[2], parse_sample(type)}, arguments,
                        {items, group, zeroed});
}

}  // namespace

void bind_kernels(nb::module_& module) {
  module.def("launch", launch_kernel, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
}

}  // namespace pixkiln::python
