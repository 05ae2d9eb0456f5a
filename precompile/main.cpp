// pixkiln_precompile CLANG VERSION TARGET ARCHIVER CACHE LIBRARY compiles the native back end's programs.
// One more argument names the kernels, by how their names start, that are to be compiled for the fuzzer.
// pixkiln_precompile --list prints how many variants of each kernel that takes.
#include <fmt/format.h>

#include "compiler.hpp"
#include "graph/schedule.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

void list(const WantedPrograms& wanted) {
  std::map<std::string, int> counts;
  for (const auto& [key, program] : wanted) {
    ++counts[program.use == WantedProgram::Use::stage   ? "(stages)"
             : program.use == WantedProgram::Use::fused ? program.name + " (fused)"
                                                        : program.name];
  }
  for (const auto& [name, count] : counts) fmt::print("{:5} {}\n", count, name);
}

int run_tool(const std::vector<std::string>& words) {
  WantedPrograms wanted;
  const Context context = recording_context(wanted, false);
  call_declared_operations(context);
  call_undeclared_operations(context);
  call_hot_paths(recording_context(wanted, true));
  if (words == std::vector<std::string>{"--list"}) {
    list(wanted);
    return 0;
  }
  if (words.size() != 6 && words.size() != 7)
    throw Error("give CLANG VERSION TARGET ARCHIVER CACHE LIBRARY, or --list");
  const std::string prelude =
      graph::start_program(*context.runtime(), "stages", graph::spans_for(*context.runtime(), 1)).source();
  build_library(wanted, prelude,
                {words[0], words[1], words[2], words[3], words[4], words.size() == 7 ? words[6] : ""},
                words[5]);
  return 0;
}

}  // namespace
}  // namespace pixkiln::precompile

int main(int argc, char** argv) try {
  return pixkiln::precompile::run_tool({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "pixkiln_precompile: %s\n", error.what());
  return 1;
}
