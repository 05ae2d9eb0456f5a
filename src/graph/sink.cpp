#include "graph/sink.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/layout.hpp"
#include "graph/chain.hpp"
#include "graph/pixel_access.hpp"
#include "graph/stage_text.hpp"

namespace pixkiln::graph {
namespace {

std::string declaration(const Shape& shape, std::string_view name) {
  return fmt::format("  VEC({}) {}[{}];\n", cl_type(shape.type), name, shape.channels);
}

const FusedGroup& no_steps() {
  static const FusedGroup none;
  return none;
}

}  // namespace

Sink::Sink(Surface target, Spans spans) : Sink(std::move(target), spans, no_steps()) {}

runtime::Program Sink::start_fused_program(const runtime::Device& device, std::string_view kernel) const {
  runtime::Program program = graph::start_program(device, kernel, spans_);
  program.generate(key(), [this] { return source(); }).label([this] { return label(); });
  if (group_.has_callers_code()) program.from_caller();
  return program;
}

runtime::Program Sink::start_program(const runtime::Device& device, std::string_view kernel) const {
  runtime::Program program = start_fused_program(device, kernel);
  if (!device.is_native()) return program;
  program.otherwise({"collect " + Access(emitted(), spans_).key(),
                     [this] { return collector_source(emitted()); },
                     [this] { return chain_of(group_, target_, emitted().channels); },
                     runtime::Arguments(*this).list().size()});
  return program;
}

const Shape& Sink::emitted() const {
  return group_.producer ? group_.producer->node->shape : target_.shape;
}

std::string Sink::label() const {
  std::vector<std::string_view> operations;
  if (group_.producer && group_.producer->recipe) operations.push_back(group_.producer->node->operation);
  for (const Member& member : group_.steps) operations.push_back(member.node->operation);
  return fmt::format("{}{}-> {}", fmt::join(operations, ", "), operations.empty() ? "" : " ",
                     to_string(target_.shape));
}

std::string Sink::value_name(const Node* node) const {
  if (group_.producer && node == group_.producer->node) return "made";
  const auto load = std::ranges::find(group_.loads, node);
  if (load != group_.loads.end()) return "in" + std::to_string(load - group_.loads.begin());
  return "v" + std::to_string(std::ranges::find(group_.steps, node, &Member::node) - group_.steps.begin());
}

std::string Sink::key() const {
  std::string key = Access(target_, spans_).key() + Access(emitted(), spans_).key();
  key.reserve(384 * group_.steps.size());
  for (const Node* load : group_.loads) key += Access(load->result(), spans_).key();
  for (const Member& member : group_.steps) {
    key += '\n';
    for (const NodePtr& input : member.recipe->operands()) key.append(value_name(input.get())) += ' ';
    append_step_key(key, member.step(), member.node->shape, member.recipe->operands());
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
    functions += loader_source("load_" + name, Access(load->result(), spans_));
    parameters += fmt::format(", INPUT({}_image)", name);
    arguments += fmt::format(", PASS({}_image)", name);
    body += declaration(load->shape, name);
    body += fmt::format("  load_{0}(ROW({0}_image, y), x{1}, target_width{1}, {0});\n", name,
                        load->shape.type == Sample::bit ? fmt::format(" + (int){}_image_at.s3", name) : "");
  }

  std::vector<std::string> distinct;
  int tables = 0;
  int scalars = 0;
  for (const Member& member : group_.steps) {
    const Step& step = member.step();
    std::string text = step_source(step, member.node->shape, member.recipe->operands());
    const auto index = std::find(distinct.begin(), distinct.end(), text) - distinct.begin();
    if (index == std::ssize(distinct)) {
      functions += fmt::format("#define STEP step{}\n{}#undef STEP\n", index, text);
      distinct.push_back(std::move(text));
    }
    const std::string name = value_name(member.node);
    std::string call = name;
    for (const NodePtr& input : member.recipe->operands()) call += ", " + value_name(input.get());
    for (std::size_t i = 0; i < step.tables; ++i, ++tables) {
      parameters += fmt::format(", INPUT(table{})", tables);
      arguments += fmt::format(", PASS(table{})", tables);
      call += fmt::format(", PASS(table{})", tables);
    }
    if (step.knows_place) call += ", x, y, 0";
    for (const Scalar& scalar : step.scalars) {
      parameters += fmt::format(", {} scalar{}", scalar.type, scalars);
      arguments += fmt::format(", scalar{}", scalars);
      call += fmt::format(", scalar{}", scalars++);
    }
    body += fmt::format("{}  step{}({});\n", declaration(member.node->shape, name), index, call);
  }
  const std::string last = group_.steps.empty() ? "made" : value_name(group_.steps.back().node);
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
                     fmt::arg("arguments", arguments), fmt::arg("made", cl_type(emitted().type)),
                     fmt::arg("type", cl_type(target_.shape.type)), fmt::arg("body", body),
                     fmt::arg("channels", target_.shape.channels), fmt::arg("last", last),
                     fmt::arg("store", store_source("results", Access(target_, spans_))));
}

void Sink::append_to(runtime::Arguments& arguments) const {
  arguments.add(target_, target_.shape.width);
  for (const Node* load : group_.loads) arguments.add(load->result());
  for (const Member& member : group_.steps) {
    for (const NodePtr& table : member.recipe->tables()) arguments.add(table->result());
    for (const Scalar& scalar : member.step().scalars) arguments.add(scalar.value);
  }
}

}  // namespace pixkiln::graph
