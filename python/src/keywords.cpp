#include "keywords.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixkiln::python {
namespace {

using Kind = Option::Kind;

template <typename T>
bool converts_to(nb::handle value) {
  T converted{};
  return nb::try_cast(value, converted);
}

bool has_type_for(Kind kind, nb::handle value) {
  switch (kind) {
    case Kind::flag:
      return converts_to<bool>(value);
    case Kind::integer:
      return converts_to<std::int64_t>(value);
    case Kind::number:
      return converts_to<double>(value);
    case Kind::choice:
    case Kind::text:
      return converts_to<std::string>(value);
    case Kind::path:
      return converts_to<std::filesystem::path>(value);
    case Kind::pairs:
      return nb::hasattr(value, "items");
    default:
      return true;
  }
}

std::string_view wanted_for(Kind kind) {
  switch (kind) {
    case Kind::flag:
      return "True or False";
    case Kind::integer:
      return "an int";
    case Kind::number:
      return "a number";
    case Kind::path:
      return "a path";
    case Kind::pairs:
      return "a dict";
    default:
      return "a str";
  }
}

// str() of a NumPy array leaves out the commas, and the middle of a long one.
std::string text_of(nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (!PySequence_Check(value.ptr()) ||
      (nb::hasattr(value, "ndim") && nb::cast<int>(value.attr("ndim")) == 0))
    return nb::str(value).c_str();
  std::vector<std::string> items;
  for (const nb::handle item : value) items.push_back(text_of(item));
  return fmt::format("({})", fmt::join(items, ", "));
}

[[noreturn]] void refuse_keyword(const OptionTable& table, std::string_view keyword) {
  std::vector<std::string_view> names;
  for (const Option& option : table.options) {
    if (option.in_python) names.push_back(option.name);
  }
  throw nb::type_error(fmt::format("{} has no option '{}'; it takes {}", table.name, keyword,
                                   names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", ")))
                           .c_str());
}

void store_keyword(const OptionTable& table, const Option& option, nb::handle value, void* values) {
  // An operation also takes any value as the text that `run` would take.
  if ((table.is_job || option.kind == Kind::pairs) && !has_type_for(option.kind, value)) {
    throw nb::type_error(fmt::format("{}: {} cannot be {}; it takes {}", table.name, option.name,
                                     nb::repr(value).c_str(), wanted_for(option.kind))
                             .c_str());
  }
  if (option.kind == Kind::pairs) {
    for (const nb::handle key : value) {
      const nb::object item = value[key];
      table.set(values, option,
                fmt::format("{}={}", nb::str(key).c_str(), nb::str(nb::handle(item)).c_str()));
    }
  } else if (option.kind == Kind::path) {
    table.set(values, option, nb::cast<std::filesystem::path>(value).string());
  } else if (table.is_job && (option.kind == Kind::number || option.kind == Kind::integer)) {
    // Such as Pillow's resolutions, whose str() may be a fraction.
    table.set(values, option, number_text(nb::cast<double>(value)));
  } else if (std::ranges::count(option.choices, "f32") > 0) {
    table.set(values, option, text_of(nb::module_::import_("pixkiln._arrays").attr("sample_name")(value)));
  } else if (option.kind == Kind::list || option.kind == Kind::matrix) {
    const auto numbers_in = nb::module_::import_("pixkiln._arrays").attr("numbers_in");
    table.set(values, option, text_of(numbers_in(value, option.kind == Kind::list)));
  } else {
    table.set(values, option, text_of(value));
  }
}

}  // namespace

void store_keywords(const OptionTable& table, const nb::dict& keywords, void* values) {
  for (const auto [key, value] : keywords) {
    const auto keyword = nb::cast<std::string_view>(key);
    const Option* option = table.find(keyword);
    if (option == nullptr || !option->in_python) refuse_keyword(table, keyword);
    if (!value.is_none()) store_keyword(table, *option, value, values);
  }
}

nb::list describe_options(const OptionTable& table) {
  nb::list described;
  for (const Option& option : table.options) {
    if (!option.in_python) continue;
    nb::dict entry;
    entry["name"] = option.name;
    entry["help"] = option.help;
    entry["kind"] = name(option.kind);
    entry["default"] = option.default_text;
    entry["optional"] = option.optional;
    entry["choices"] = option.choices;
    entry["range"] = option.has_range() ? fmt::format("{} to {}", option.minimum, option.maximum) : "";
    entry["annotation"] = option.python_type;
    entry["flag"] = option.flags();
    entry["placeholder"] = option.placeholder();
    entry["has_negation"] = option.has_negation();
    described.append(entry);
  }
  return described;
}

}  // namespace pixkiln::python
