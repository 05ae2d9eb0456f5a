#include "base/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace pixkiln {
namespace {

std::atomic<Syntax> syntax_in_force = Syntax::cpp;

std::string with_replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

void set_callers_syntax(Syntax syntax) {
  syntax_in_force = syntax;
}

Syntax callers_syntax() {
  return syntax_in_force;
}

std::string spell(const Spellings& spellings) {
  const Syntax syntax = callers_syntax();
  if (syntax == Syntax::command_line) return spellings.command_line;
  return syntax == Syntax::python ? spellings.python : spellings.cpp;
}

std::string flag_for(std::string_view name) {
  return with_replaced(fmt::format("--{}", name), "_", "-");
}

std::string spell_option(std::string_view name, std::string_view field) {
  return spell({flag_for(name), fmt::format("{}=", name), std::string(field.empty() ? name : field)});
}

std::string spell_flag(std::string_view name, std::string_view field) {
  return spell_option(name, field) + spell({"", "True", " = true"});
}

std::string in_british_spelling(std::string_view name) {
  return with_replaced(with_replaced(std::string(name), "color", "colour"), "gray", "grey");
}

std::string in_american_spelling(std::string_view name) {
  return with_replaced(with_replaced(std::string(name), "colour", "color"), "grey", "gray");
}

}  // namespace pixkiln
