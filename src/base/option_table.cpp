#include "base/option_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "base/syntax.hpp"
#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

std::string expected_of(const Option& option) {
  if (!option.expected.empty()) return option.expected;
  const std::string range = option.maximum < std::numeric_limits<double>::max()
                                ? fmt::format(" from {} to {}", option.minimum, option.maximum)
                                : "";
  switch (option.kind) {
    case Option::Kind::flag:
      return spell({"true or false", "True or False", "true or false"});
    case Option::Kind::integer:
      return "a whole number" + range;
    case Option::Kind::choice:
      return fmt::format("one of {}", fmt::join(option.choices, ", "));
    case Option::Kind::list:
      return "a list of numbers" + range + ", as in (1,2,3)";
    case Option::Kind::matrix:
      return "rows of equally many numbers, as in ((1,0),(0,1))";
    case Option::Kind::pairs:
      return spell({"KEY=VALUE", "a dict of names and their values", "KEY=VALUE"});
    default:
      return "a finite number" + range;
  }
}

bool is_bracketed(std::string_view text) {
  return (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'));
}

}  // namespace

bool Option::has_range() const {
  return minimum < maximum && maximum < std::numeric_limits<int>::max();
}

std::string Option::flags() const {
  return command_line.flags.empty() ? flag_for(name) : command_line.flags;
}

std::string Option::placeholder() const {
  if (!command_line.placeholder.empty()) return command_line.placeholder;
  constexpr std::array<std::string_view, 10> words{"",     "INT",  "FLOAT",  "NAME",      "TEXT",
                                                   "FILE", "LIST", "MATRIX", "KEY=VALUE", "TEXT"};
  return std::string(words.at(static_cast<std::size_t>(kind)));
}

std::string_view name(Option::Kind kind) {
  constexpr std::array<std::string_view, 10> names{"flag", "integer", "number", "choice", "text",
                                                   "path", "list",    "matrix", "pairs",  "form"};
  return names.at(static_cast<std::size_t>(kind));
}

const Option* OptionTable::find(std::string_view option) const {
  for (const Option& each : options) {
    if (each.name == option) return &each;
  }
  const std::string british = in_british_spelling(option);
  return british == option ? nullptr : find(british);
}

std::string OptionTable::spell_name(const Option& option) const {
  const std::string flags = is_job ? option.flags() : option.name;
  return spell({std::string(split_text(flags, ',').back()), option.name, option.field});
}

void OptionTable::set(void* values, const Option& option, std::string_view text) const {
  if (!option.store(values, text)) refuse(option, text);
}

void OptionTable::check_values(const void* values) const {
  for (const Option& option : options) {
    if (!option.fault) continue;
    if (const auto wrong = option.fault(values)) refuse(option, *wrong);
  }
}

void OptionTable::refuse(const Option& option, std::string_view text) const {
  const bool flag_says_it_all = is_job && callers_syntax() == Syntax::command_line;
  throw ArgumentError(fmt::format("{}{} is '{}', and must be {}", flag_says_it_all ? "" : name + ": ",
                                  spell_name(option), text, expected_of(option)));
}

std::optional<double> read_number(std::string_view text, bool whole, double minimum, double maximum) {
  text = trim(text);
  const auto value = parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
  const bool valid = value && *value >= minimum && *value <= maximum;
  return valid && (!whole || *value == std::trunc(*value)) ? value : std::nullopt;
}

std::optional<bool> read_flag(std::string_view text) {
  const auto index = read_choice(text, {"false", "true", "no", "yes", "off", "on", "0", "1"});
  return index ? std::optional(*index % 2 == 1) : std::nullopt;
}

std::optional<int> read_choice(std::string_view text, const std::vector<std::string>& names) {
  auto found = std::ranges::find(names, text);
  if (found == names.end()) found = std::ranges::find(names, in_british_spelling(lowercase(trim(text))));
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '[') ++depth;
    if (text[at] == ')' || text[at] == ']') --depth;
    if (text[at] != ',' || depth > 0) continue;
    pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

std::vector<std::string_view> read_items(std::string_view text) {
  text = trim(text);
  std::vector<std::string_view> items{text};
  if (is_bracketed(text)) items = split_at_commas(text.substr(1, text.size() - 2));
  for (std::string_view& item : items) item = trim(item);
  if (items.back().empty()) items.pop_back();
  return items;
}

std::optional<std::vector<double>> read_list(std::string_view text, bool whole, double minimum,
                                             double maximum) {
  std::vector<double> values;
  for (const std::string_view item : read_items(text)) {
    const auto value = read_number(item, whole, minimum, maximum);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::optional<std::vector<std::vector<double>>> read_matrix(std::string_view text) {
  constexpr double largest = std::numeric_limits<double>::max();
  std::vector<std::string_view> items = read_items(text);
  if (!items.empty() && !is_bracketed(items[0])) items = {text};
  std::vector<std::vector<double>> rows;
  for (const std::string_view item : items) {
    const auto row = read_list(item, false, -largest, largest);
    if (!row || row->empty() || (!rows.empty() && row->size() != rows[0].size())) return std::nullopt;
    rows.push_back(*row);
  }
  return rows;
}

std::optional<std::vector<std::pair<std::string, std::string>>> read_pairs(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string_view item : read_items(text)) {
    const std::size_t equals = item.find('=');
    if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
    pairs.emplace_back(trim(item.substr(0, equals)), item.substr(equals + 1));
  }
  return pairs;
}

std::string number_text(double value) {
  return fmt::format("{}", value);
}

std::string list_text(const std::vector<double>& values) {
  return fmt::format("({})", fmt::join(values, ","));
}

std::string matrix_text(const std::vector<std::vector<double>>& rows) {
  std::vector<std::string> texts(rows.size());
  std::ranges::transform(rows, texts.begin(), list_text);
  return fmt::format("({})", fmt::join(texts, ","));
}

}  // namespace pixkiln
