// From the programs' OpenCL text to a static library with their table.
#pragma once

#include <filesystem>

#include "recorder.hpp"

namespace pixkiln::precompile {

struct Toolchain {
  std::string clang;
  /// Stands for the compiler in the names of cached objects.
  std::string version;
  std::string target;
  std::string archiver;
  /// Objects are named by a hash of their source, flags and compiler. Builds may share the folder.
  std::filesystem::path cache;
  /// Kernels whose names start so get the fuzzer's sanitizers. Empty for none.
  std::string fuzzed;
};

/// `prelude` is the text that every program starts with, and that a stage's own lacks. Throws Error.
void build_library(const WantedPrograms& wanted, const std::string& prelude, const Toolchain& tools,
                   const std::filesystem::path& library);

}  // namespace pixkiln::precompile
