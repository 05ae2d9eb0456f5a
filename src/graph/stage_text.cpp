#include "graph/stage_text.hpp"

#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/pixel_access.hpp"

namespace pixkiln::graph {
namespace {

constexpr Spans cpu_spans{Schedule::cpu, widest_span};

// A stage's function in the making. Its registers and arguments are numbered in the order of these calls.
class StageText {
 public:
  /// Declares a span that is written to registers, or read from them, under this name.
  void result(std::string_view name, Sample type, int channels) {
    before_ += fmt::format("    VEC({}) {}[{}];\n", cl_type(type), name, channels);
    for (int c = 0; c < channels; ++c)
      after_ += fmt::format("    STORE({0}, {1} + at * sizeof(VEC({0})), {2}[{3}]);\n", cl_type(type),
                            next_register(), name, c);
  }

  void operand(std::string_view name, Sample type, int channels) {
    before_ += fmt::format("    VEC({}) {}[{}];\n", cl_type(type), name, channels);
    for (int c = 0; c < channels; ++c)
      before_ += fmt::format("    {2}[{3}] = LOAD({0}, {1} + at * sizeof(VEC({0})));\n", cl_type(type),
                             next_register(), name, c);
  }

  void argument(std::string_view type, std::string_view name) {
    head_ += fmt::format("  {0} {1} = ARGUMENT({0}, {2});\n", type, name, arguments_++);
  }

  void surface(const std::string& name) {
    argument("global uchar*", name);
    argument("ulong4", name + "_at");
  }

  /// `statements` run for each span, and know its `x` and `y` if `placed`.
  [[nodiscard]] std::string around(std::string_view statements, bool placed) const {
    return fmt::format("void ENTRY(STAGE_PARAMETERS) {{\n{}  {} {{\n{}{}{}  }}\n}}\n", head_,
                       placed ? "FOR_EACH_PLACE_IN_PIECE(at, x, y)" : "FOR_EACH_SPAN_IN_PIECE(at)", before_,
                       statements, after_);
  }

 private:
  std::string next_register() {
    head_ += fmt::format("  global uchar* register{0} = REGISTER({0});\n", registers_);
    return fmt::format("register{}", registers_++);
  }

  std::string head_;
  std::string before_;
  std::string after_;
  int registers_ = 0;
  int arguments_ = 0;
};

// Declares what a step takes, under names that begin with `prefix`, and returns them as its arguments. The
// operand `between` is a local variable already.
std::string take_inputs(StageText& text, const Recipe& recipe, StepChannels channels, std::string_view prefix,
                        const Node* between = nullptr) {
  const Step& step = std::get<Step>(recipe.work);
  std::string list;
  const auto add = [&](std::string_view kind, std::size_t number) {
    std::string name = fmt::format("{}{}{}", prefix, kind, number);
    list += kind == "table" ? fmt::format(", PASS({})", name) : ", " + name;
    return name;
  };
  for (std::size_t i = 0; i < recipe.operands().size(); ++i) {
    const Node* operand = recipe.operands()[i].get();
    if (operand == between) {
      list += ", between";
    } else {
      text.operand(add("in", i), operand->shape.type,
                   channels == StepChannels::one ? 1 : operand->shape.channels);
    }
  }
  for (std::size_t i = 0; i < step.tables; ++i) text.surface(add("table", i));
  if (step.knows_place) {
    text.argument("int", "first_channel");
    list += ", x, y, first_channel";
  }
  for (std::size_t i = 0; i < step.scalars.size(); ++i) text.argument(step.scalars[i].type, add("scalar", i));
  return list;
}

std::string step_stage_source(const Recipe& recipe, const Shape& result, StepChannels channels) {
  const Step& step = std::get<Step>(recipe.work);
  StageText text;
  text.result("out", result.type, channels == StepChannels::one ? 1 : result.channels);
  const std::string inputs = take_inputs(text, recipe, channels, "");
  return step_source(step, result, recipe.operands(), channels) +
         text.around(fmt::format("    STEP(out{});\n", inputs), step.knows_place);
}

std::string pair_stage_source(const Member& first, const Recipe& second, const Shape& result) {
  using enum StepChannels;
  StageText text;
  text.result("out", result.type, 1);
  const std::string first_inputs = take_inputs(text, *first.recipe, one, "first_");
  const std::string second_inputs = take_inputs(text, second, one, "second_", first.node);
  return step_source(std::get<Step>(second.work), result, second.operands(), one) +
         "#pragma push_macro(\"STEP\")\n#undef STEP\n#define STEP JOIN(ENTRY, _first)\n" +
         step_source(first.step(), first.node->shape, first.recipe->operands(), one) +
         "#pragma pop_macro(\"STEP\")\n" +
         text.around(
             fmt::format("    VEC({}) between[1];\n    JOIN(ENTRY, _first)(between{});\n    STEP(out{});\n",
                         cl_type(first.node->shape.type), first_inputs, second_inputs),
             false);
}

}  // namespace

runtime::native::Stage load_stage(const Shape& shape) {
  Access access(shape, cpu_spans);
  access.tight = true;
  const auto source = [access] {
    StageText text;
    text.result("span", access.type, access.channels);
    text.surface("image");
    text.argument("int", "width");
    return loader_source("STEP", access) +
           text.around("    STEP(ROW(image, y), x + (int)image_at.s3, width, span);\n", true);
  };
  return {"load " + access.key(), source, {}, {}};
}

runtime::native::Stage step_stage(const Member& member, StepChannels channels) {
  std::string key;
  append_step_key(key, member.step(), member.node->shape, member.recipe->operands(), channels);
  const auto source = [recipe = member.recipe, result = member.node->shape, channels] {
    return step_stage_source(*recipe, result, channels);
  };
  return {std::move(key), source, {}, {}};
}

runtime::native::Stage pair_stage(const Member& first, const Member& second) {
  std::string key = step_stage(first, StepChannels::one).key;
  key += second.recipe->operands().front().get() == first.node ? "\nas the first of " : "\nas the second of ";
  key += step_stage(second, StepChannels::one).key;
  // The second's recipe keeps the first's node alive.
  const auto source = [first, recipe = second.recipe, result = second.node->shape] {
    return pair_stage_source(first, *recipe, result);
  };
  return {std::move(key), source, {}, {}};
}

runtime::native::Stage store_stage(const Surface& target) {
  const Access access(target, cpu_spans);
  const auto source = [access] {
    StageText text;
    text.operand("span", access.type, access.channels);
    text.surface("target");
    text.argument("int", "target_width");
    return text.around(store_source("span", access), true);
  };
  return {"store " + access.key(), source, {}, {}};
}

std::string collector_source(const Shape& emitted) {
  return fmt::format(
      "#define SINK_PARAMETERS global Collector* collector\n#define SINK_ARGUMENTS collector\n"
      "DEFINE_COLLECTING_EMIT({}, {})\n",
      cl_type(emitted.type), emitted.channels);
}

}  // namespace pixkiln::graph
