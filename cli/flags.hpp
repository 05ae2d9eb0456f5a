// Flags that are derived from a job's declared options.
#pragma once

#include <CLI/CLI.hpp>

#include "base/declared_options.hpp"

namespace pixkiln::cli {

/// `values` is the table's struct, and must outlive the parsing.
void add_declared_flag(CLI::App& command, const OptionTable& table, const Option& option, void* values);

template <typename Options>
void add_flags(CLI::App& command, const DeclaredOptions<Options>& declared, Options& values) {
  for (const Option& option : declared.options) {
    if (option.command_line.offered) add_declared_flag(command, declared, option, &values);
  }
}

}  // namespace pixkiln::cli
