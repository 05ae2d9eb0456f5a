// CLI11 only splits the words. The declarations read the values, so that they mean the same as in Python, and
// a number with a leading 0 is decimal.
#include "flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/syntax.hpp"

namespace pixkiln::cli {
namespace {

// In CLI11's notation, where ! marks a negation and braces hold the value of a bare flag.
std::string notation_of(const Option& option, const std::string& flags) {
  if (option.kind == Option::Kind::flag)
    return option.has_negation() ? fmt::format("{},!--no-{}", flags, flags.substr(2)) : flags;
  const std::string& implied = option.command_line.implied;
  if (implied.empty()) return flags;
  const std::string value = "{" + implied + "}";
  return fmt::format("{}{}", fmt::join(split_text(flags, ','), value + ","), value);
}

CLI::Option* add_spelling(CLI::App& command, const OptionTable& table, Option option,
                          const std::string& flags, void* values) {
  const bool stands_alone = option.kind == Option::Kind::flag || !option.command_line.implied.empty();
  const std::string notation = notation_of(option, flags);
  CLI::Option* added = stands_alone ? command.add_flag(notation) : command.add_option(notation);
  added->description(option.help);
  if (!stands_alone) added->type_name(option.placeholder());
  if (option.kind == Option::Kind::pairs) added->take_all();
  for (const std::string& other : option.command_line.excludes) added->excludes(table.find(other)->flags());

  const std::optional<double> least = option.command_line.minimum;
  option.minimum = least.value_or(option.minimum);
  if (!stands_alone && !least) added->default_str(option.default_text);
  return added->each([&table, option, values, least](const std::string& text) {
    if (least && !read_number(text, false, *least, option.maximum)) table.refuse(option, text);
    table.set(values, option, text);
  });
}

}  // namespace

void add_declared_flag(CLI::App& command, const OptionTable& table, const Option& option, void* values) {
  const std::string flags = option.flags();
  CLI::Option* added = add_spelling(command, table, option, flags, values);
  if (!option.heading.empty()) added->group(option.heading);
  // The help leaves out an option without a group.
  if (const std::string american = in_american_spelling(flags); american != flags)
    add_spelling(command, table, option, american, values)->group("");
}

}  // namespace pixkiln::cli
