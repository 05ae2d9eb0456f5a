// Small runs of every kernel, each against a plain reference or a result that is known beforehand.
// `pixkiln selftest` runs them on a user's driver, and the tests under Oclgrind.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pixkiln/context.hpp"

namespace pixkiln::checks {

struct Check {
  std::string name;
  /// Throws an Error that says which result is wrong, and where.
  std::function<void(const Context&)> run;
};

/// All of them if `names` is empty. Throws ArgumentError for an unknown name.
std::vector<Check> select_checks(const std::vector<std::string>& names);

/// Runs the check. Empty if it passes. Throws runtime::NoDriver if it cannot run.
std::string fault_in(const Check& check, const Context& context);

}  // namespace pixkiln::checks
