// A native device that runs nothing, and notes each program that it would have needed.
#pragma once

#include <map>

#include "runtime/native/backend.hpp"

namespace pixkiln::precompile {

struct WantedProgram {
  enum class Use {
    /// A stage of a chain.
    stage,
    /// A kernel that some operation cannot run without.
    kernel,
    /// A kernel with its steps fused, which is only faster than the same through a chain.
    fused,
  };

  Use use = Use::kernel;
  /// Of a kernel.
  std::string name;
  std::string source;
  /// It is on the usual path of a job, and so is worth compiling for the widest vectors.
  bool hot = false;
};

/// By the hash of their keys.
using WantedPrograms = std::map<std::uint64_t, WantedProgram>;

/// `wanted` must outlive the context. If `hot`, chains are noted as fused kernels too.
Context recording_context(WantedPrograms& wanted, bool hot);

}  // namespace pixkiln::precompile
