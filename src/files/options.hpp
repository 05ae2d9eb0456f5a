// The options of writing and of `run`, declared for the command line and Python.
#pragma once

#include "base/declared_options.hpp"
#include "pixkiln/run.hpp"

namespace pixkiln::files {

const DeclaredOptions<WriteOptions>& file_options();
const DeclaredOptions<RunOptions>& run_options();

}  // namespace pixkiln::files
