#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/sample_types.hpp"
#include "base/text.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/own_code.hpp"

namespace pixkiln {
namespace {

constexpr std::size_t most_inputs = 8;
constexpr std::size_t most_scalars = 16;

// The code shares a program with other steps, so it must end where its own parentheses do.
void check_code(std::string_view code) {
  if (trim(code).empty()) throw ArgumentError("expression: the code is empty");
  if (const std::size_t at = code.find_first_of(std::string_view(";{}#\\\"\0", 7));
      at != std::string_view::npos) {
    throw ArgumentError(
        fmt::format("expression: '{}' cannot be part of one expression, in '{}'; for statements, "
                    "write a whole kernel",
                    code[at], code));
  }
}

// The user's code as a scalar function, and a function that calls it for each lane.
std::string functions_for(const std::string& code, const std::vector<std::string>& parameters) {
  std::vector<std::string> vectors;
  std::vector<std::string> lanes;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    vectors.push_back(fmt::format("VEC(WORK) operand{}", i));
    lanes.push_back(fmt::format("LANE(WORK, operand{}, i)", i));
  }
  return fmt::format(
      "INLINE WORK JOIN(STEP, _sample)({}) {{\n  return (\n#line 1 \"expression\"\n{}\n  );\n}}\n"
      "INLINE VEC(WORK) JOIN(STEP, _span)({}) {{\n  VEC(WORK) values;\n"
      "  UNROLL for (int i = 0; i < LANES; ++i) LANE(WORK, values, i) = JOIN(STEP, _sample)({});\n"
      "  return values;\n}}\n",
      fmt::join(parameters, ", "), code, fmt::join(vectors, ", "), fmt::join(lanes, ", "));
}

// The choice before the first type.
constexpr auto same_as_input = static_cast<Sample>(-1);

struct TypedOptions {
  std::string code = "a";
  Sample to = same_as_input;
  std::map<std::string, double> scalars{};
};

}  // namespace

PIXKILN_OPERATION(expression, TypedOptions) {
  declare.help("Your own OpenCL expression for each sample. It fuses.");
  declare.input_list("images", any_type, "Up to eight").spread = true;
  declare.text("code", &TypedOptions::code,
               "In terms of the images' samples a, b, c and so on, as in max(a, 9.0f)");
  std::vector<std::string> types = sample_type_names();
  types.insert(types.begin(), "same");
  declare.choice("to", &TypedOptions::to, "The result's type", types, same_as_input).python_type = "str";
  declare.pairs("scalars", &TypedOptions::scalars, "Further names for the code. New values compile nothing");
  declare.pointwise();
  declare.example("code=a < 40 ? 0 : a * gain,scalars=(gain=1.25)");
  declare.call_by([](const graph::Inputs& in, const TypedOptions& options) {
    const auto to = options.to == same_as_input ? std::nullopt : std::optional(options.to);
    return expression(options.code, graph::images_from(in, 0), {to, options.scalars});
  });
}

Image expression(const std::string& code, const std::vector<Image>& inputs,
                 const ExpressionOptions& options) {
  check_code(code);
  if (inputs.empty() || inputs.size() > most_inputs || options.scalars.size() > most_scalars) {
    throw ArgumentError(
        fmt::format("expression takes 1 to {} images and up to {} scalars, and was given {} and {}",
                    most_inputs, most_scalars, inputs.size(), options.scalars.size()));
  }
  graph::Formula formula{.value = {}, .result = options.to.value_or(inputs[0].type()), .costly = true};
  formula.work = graph::float_for(formula.result);
  bool doubles = formula.result == Sample::f64;
  std::vector<Operand> operands(inputs.begin(), inputs.end());
  std::vector<std::string> parameters;
  for (const Image& input : inputs) {
    parameters.push_back(
        fmt::format("{} {}", graph::cl_type(input.type()), static_cast<char>('a' + parameters.size())));
    formula.work = std::max(formula.work, graph::float_for(input.type()));
    doubles = doubles || input.type() == Sample::f64;
  }
  for (const auto& [name, value] : options.scalars) {
    if (!is_identifier(name) ||
        (name.size() == 1 && static_cast<std::size_t>(name[0] - 'a') < inputs.size())) {
      throw ArgumentError(fmt::format(
          "expression: '{}' cannot name a scalar; use letters, digits and _, and no input's name", name));
    }
    parameters.push_back(fmt::format("{} {}", doubles ? "double" : "float", name));
    operands.emplace_back(value);
  }
  formula.from_caller = true;
  formula.functions = functions_for(code, parameters);
  formula.value = "JOIN(STEP, _span)(a";
  for (std::size_t i = 1; i < operands.size(); ++i)
    formula.value += fmt::format(", {}", static_cast<char>('a' + i));
  formula.value += ')';
  return graph::apply("expression", formula, operands);
}

}  // namespace pixkiln
