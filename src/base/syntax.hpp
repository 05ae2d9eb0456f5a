// Messages name options and operations as the caller would write them.
#pragma once

#include <string>
#include <string_view>

namespace pixkiln {

enum class Syntax { cpp, command_line, python };

/// For the whole process, so that it also holds on a job's threads. The command and the Python module each
/// link a copy of the library, and set this once. Any other program gets C++.
void set_callers_syntax(Syntax syntax);
Syntax callers_syntax();

/// One thing, as each kind of caller writes it.
struct Spellings {
  std::string command_line;
  std::string python;
  std::string cpp;
};

std::string spell(const Spellings& spellings);

/// `--keep-grey` for "keep_grey".
std::string flag_for(std::string_view name);

/// A job's option: `--in-matrix`, `in_matrix=` or `tags.matrix`. An empty `field` is the same as the name.
std::string spell_option(std::string_view name, std::string_view field = {});

/// A job's flag, switched on: `--bob`, `bob=True` or `picture.bob = true`.
std::string spell_flag(std::string_view name, std::string_view field = {});

/// With "colour" and "grey" for "color" and "gray", which are accepted in any name.
std::string in_british_spelling(std::string_view name);
std::string in_american_spelling(std::string_view name);

}  // namespace pixkiln
