// The options that blend and fuse share.
#pragma once

#include "jobs/options.hpp"

namespace pixkiln::jobs {

Sample parse_result_type(std::string_view text);
/// (x, y, width, height)
std::optional<Rect> read_area(std::string_view text);

/// Declares `file`, and the `levels`, `wrap`, `canvas` and `type` of the struct at `part`.
template <typename Options, typename Reach>
void declare_result(DeclaredOptions<Options>& declare, FieldPath<Reach> part, std::string levels_help) {
  using Part = std::remove_cvref_t<std::invoke_result_t<Reach, Options&>>;
  DeclaredOptions<Part> own;
  Option& levels = own.form(
      "levels", std::move(levels_help), "a whole number or auto", [](std::string_view text, Part& into) {
        into.levels = parse_number<int>(text);
        return into.levels || lowercase(text) == "auto" || lowercase(text) == "automatic";
      });
  levels.python_type = "int";
  levels.command_line = {.flags = "-l,--levels", .placeholder = "N"};
  own.named("wrap", &Part::wrap, "Join opposite edges: horizontal, vertical, both or none", parse_wrap,
            {"none", "horizontal", "vertical", "both"})
      .command_line = {.flags = "-w,--wrap", .implied = "horizontal"};

  // The commands read the rest as enblend spells them: see cli/blend_spelling.hpp.
  const std::size_t first = declare.options.size() + own.options.size();
  own.form("canvas", "The result covers at least this x, y, width and height", "(x, y, width, height)",
           [](std::string_view text, Part& into) { return (into.canvas = read_area(text)).has_value(); })
      .python_type = "tuple[int, int, int, int]";
  own.named("type", &Part::type, "Of the result; by default that of the inputs", parse_result_type,
            {"u8", "u16", "f32"});
  declare.include(part, own);
  declare.include(PIXKILN_FIELD(file), write_options());
  for (Option& option : std::span(declare.options).subspan(first)) option.command_line.offered = false;
}

}  // namespace pixkiln::jobs
