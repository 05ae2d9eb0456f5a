#include "graph/sink.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"

namespace pixkiln::graph {
namespace {

using Macros = std::vector<std::pair<std::string, std::string>>;

// Of a float, the range of a picture.
std::pair<std::string_view, std::string_view> range_of(Sample type) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> ranges{{{"0", "1"},
                                                                                 {"0", "255"},
                                                                                 {"(-128)", "127"},
                                                                                 {"0", "65535"},
                                                                                 {"(-32768)", "32767"},
                                                                                 {"INT_MIN", "INT_MAX"},
                                                                                 {"0", "1"},
                                                                                 {"0", "1"}}};
  return ranges.at(static_cast<std::size_t>(type));
}

void describe(Macros& macros, const std::string& name, const Shape& shape) {
  macros.emplace_back(name, cl_type(shape.type));
  macros.emplace_back(name + "_CHANNELS", std::to_string(shape.channels));
  macros.emplace_back(name + "_IS_FLOAT", is_float(shape.type) ? "1" : "0");
  macros.emplace_back(name + "_MIN", range_of(shape.type).first);
  macros.emplace_back(name + "_MAX", range_of(shape.type).second);
}

// The step's text between its macros, with STEP left to be defined.
std::string step_source(const Node& node) {
  const Step& step = std::get<Step>(node.work);
  Macros macros(step.macros.begin(), step.macros.end());
  describe(macros, "OUT", node.shape);
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    describe(macros, fmt::format("IN{}", i), node.inputs[i]->shape);
  }
  std::string text;
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  text.append(step.functions).append(step.text);
  for (const auto& macro : macros) text += fmt::format("#undef {}\n", macro.first);
  return text;
}

std::string declaration(const Shape& shape, std::string_view name) {
  return fmt::format("  VEC({}) {}[{}];\n", cl_type(shape.type), name, shape.channels);
}

}  // namespace

runtime::Program Sink::start_program(const runtime::Device& device, std::string_view kernel) const {
  runtime::Program program = graph::start_program(device, kernel, spans_);
  program.generate(key(), [this] { return source(); }).label([this] { return label(); });
  return program;
}

std::string Sink::label() const {
  std::vector<std::string_view> operations;
  if (group_.producer != nullptr && !group_.producer->result)
    operations.push_back(group_.producer->operation);
  for (const Node* node : group_.steps) operations.push_back(node->operation);
  return fmt::format("{}{}-> {}", fmt::join(operations, ", "), operations.empty() ? "" : " ",
                     to_string(target_.shape));
}

std::string Sink::value_name(const Node* node) const {
  if (node == group_.producer) return "made";
  const auto load = std::find(group_.loads.begin(), group_.loads.end(), node);
  if (load != group_.loads.end()) return "in" + std::to_string(load - group_.loads.begin());
  return "v" +
         std::to_string(std::find(group_.steps.begin(), group_.steps.end(), node) - group_.steps.begin());
}

std::string Sink::key() const {
  std::string key = Access(target_, spans_).key();
  key.reserve(384 * group_.steps.size());
  if (group_.producer != nullptr) key += 'P' + Access(group_.producer->shape, spans_).key();
  for (const Node* load : group_.loads) key += Access(*load->result, spans_).key();
  for (const Node* node : group_.steps) {
    const Step& step = std::get<Step>(node->work);
    key.append("\n").append(fmt::format_int(reinterpret_cast<std::uintptr_t>(step.text.data())).c_str());
    key.append(":").append(Access(node->shape, spans_).key());
    key.append(step.functions);
    for (const NodePtr& input : node->inputs) key += value_name(input.get());
    for (const Scalar& scalar : step.scalars) key.append(",").append(scalar.type);
    for (const auto& [name, value] : step.macros) key.append("\n").append(name).append("=").append(value);
  }
  return key;
}

std::string Sink::source() const {
  std::string functions;
  std::string parameters = "OUTPUT(target), int target_width";
  std::string arguments = "PASS(target), target_width";
  std::string body;

  for (const Node* load : group_.loads) {
    const std::string name = value_name(load);
    functions += loader_source("load_" + name, Access(*load->result, spans_));
    parameters += fmt::format(", INPUT({}_image)", name);
    arguments += fmt::format(", PASS({}_image)", name);
    body += declaration(load->shape, name);
    body += fmt::format("  load_{0}(ROW({0}_image, y), x{1}, target_width{1}, {0});\n", name,
                        load->shape.type == Sample::bit ? fmt::format(" + (int){}_image_at.s3", name) : "");
  }

  std::vector<std::string> distinct;
  int scalars = 0;
  for (const Node* node : group_.steps) {
    std::string text = step_source(*node);
    const auto index = std::find(distinct.begin(), distinct.end(), text) - distinct.begin();
    if (index == std::ssize(distinct)) {
      functions += fmt::format("#define STEP step{}\n{}#undef STEP\n", index, text);
      distinct.push_back(std::move(text));
    }
    std::string call = value_name(node);
    for (const NodePtr& input : node->inputs) call += ", " + value_name(input.get());
    for (const Scalar& scalar : std::get<Step>(node->work).scalars) {
      parameters += fmt::format(", {} scalar{}", scalar.type, scalars);
      arguments += fmt::format(", scalar{}", scalars);
      call += fmt::format(", scalar{}", scalars++);
    }
    body += fmt::format("{}  step{}({});\n", declaration(node->shape, value_name(node)), index, call);
  }
  const std::string last = group_.steps.empty() ? "made" : value_name(group_.steps.back());
  const Sample made = group_.producer != nullptr ? group_.producer->shape.type : target_.shape.type;
  return fmt::format(R"({functions}#define SINK_PARAMETERS {parameters}
#define SINK_ARGUMENTS {arguments}
INLINE void compute(SINK_PARAMETERS, int x, int y, const VEC({made})* made, VEC({type})* results) {{
{body}  FOR_EACH_CHANNEL(c, {channels}) results[c] = {last}[c];
}}
INLINE void store(SINK_PARAMETERS, int x, int y, const VEC({type})* results) {{
{store}}}
INLINE void emit(SINK_PARAMETERS, int x, int y, const VEC({made})* made) {{
  VEC({type}) results[{channels}];
  compute(SINK_ARGUMENTS, x, y, made, results);
  store(SINK_ARGUMENTS, x, y, results);
}}
)",
                     fmt::arg("functions", functions), fmt::arg("parameters", parameters),
                     fmt::arg("arguments", arguments), fmt::arg("made", cl_type(made)),
                     fmt::arg("type", cl_type(target_.shape.type)), fmt::arg("body", body),
                     fmt::arg("channels", target_.shape.channels), fmt::arg("last", last),
                     fmt::arg("store", store_source("results", Access(target_, spans_))));
}

void Sink::append_to(runtime::Arguments& arguments) const {
  arguments.add(target_, target_.shape.width);
  for (const Node* load : group_.loads) arguments.add(*load->result);
  for (const Node* node : group_.steps) {
    for (const Scalar& scalar : std::get<Step>(node->work).scalars) arguments.add(scalar.value);
  }
}

}  // namespace pixkiln::graph
