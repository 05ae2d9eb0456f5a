// The subcommands that print to standard output, for people or as JSON.
#pragma once

#include <string>
#include <vector>

#include "job_runner.hpp"

namespace pixkiln::cli {

void list_devices(const CommonFlags& flags, bool json);
/// All operations if `name` is empty.
void list_operations(const std::string& name, bool json);
/// The standard cases if `names` is empty.
void run_benchmarks(const CommonFlags& flags, const std::vector<std::string>& names, bool json);

}  // namespace pixkiln::cli
