#include "graph/step_text.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "base/sample_types.hpp"

namespace pixkiln::graph {
namespace {

using Macros = std::vector<std::pair<std::string, std::string>>;

int count_of(const Shape& shape, StepChannels channels) {
  return channels == StepChannels::one ? 1 : shape.channels;
}

// The least `int` has no literal.
std::string literal(double value) {
  return value < 0 ? fmt::format("({:.0f} - 1)", value + 1) : fmt::format("{:.0f}", value);
}

void describe(Macros& macros, const std::string& name, const Shape& shape, StepChannels channels) {
  const SampleType& type = facts_of(shape.type);
  macros.emplace_back(name, type.opencl_name);
  macros.emplace_back(name + "_CHANNELS", std::to_string(count_of(shape, channels)));
  macros.emplace_back(name + "_IS_FLOAT", is_float(shape.type) ? "1" : "0");
  macros.emplace_back(name + "_MIN", literal(type.lowest));
  macros.emplace_back(name + "_MAX", literal(type.highest));
}

}  // namespace

std::string step_source(const Step& step, const Shape& result, std::span<const NodePtr> operands,
                        StepChannels channels) {
  Macros macros(step.macros.begin(), step.macros.end());
  if (step.knows_place) macros.emplace_back("PLACE", "int x, int y, int first_channel");
  describe(macros, "OUT", result, channels);
  for (std::size_t i = 0; i < operands.size(); ++i)
    describe(macros, fmt::format("IN{}", i), operands[i]->shape, channels);
  std::string text;
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  text.append(step.functions).append(step.text);
  for (const auto& macro : macros) text += fmt::format("#undef {}\n", macro.first);
  return text;
}

void append_step_key(std::string& key, const Step& step, const Shape& result,
                     std::span<const NodePtr> operands, StepChannels channels) {
  const auto append_shape = [&](const Shape& shape) {
    key.append(" ").append(name(shape.type)) += static_cast<char>('0' + count_of(shape, channels));
  };
  key.append(runtime::name_of_text(step.text));
  append_shape(result);
  for (const NodePtr& operand : operands) append_shape(operand->shape);
  key.append(step.functions);
  for (const Scalar& scalar : step.scalars) key.append(",").append(scalar.type);
  for (const auto& [macro, value] : step.macros) key.append("\n").append(macro).append("=").append(value);
}

}  // namespace pixkiln::graph
