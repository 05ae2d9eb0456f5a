#include "compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/parallel_for_each.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "source_text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX puts it in no header.

namespace pixkiln::precompile {
namespace {

namespace fs = std::filesystem;
using runtime::native::hash_of_key;
using runtime::native::InstructionSet;
using Use = WantedProgram::Use;
using Words = std::vector<std::string>;

void run(Words command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0)
    throw Error(fmt::format("this failed: {}", fmt::join(command, " ")));
}

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

void write_text(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

// Only a kernel that asks for this macro gains from VNNI.
constexpr const char* dot_products_macro = "BYTE_DOT_PRODUCTS";

// Fused kernels are for speed alone, which the oldest processors can do without. AVX-512 pays on the jobs'
// usual paths, and in stages, which take no time to compile.
std::vector<InstructionSet> instruction_sets_for(const WantedProgram& program, const Toolchain& tools) {
  if (!tools.target.starts_with("x86_64")) return {InstructionSet::baseline};
  std::vector sets{InstructionSet::avx2};
  if (program.use != Use::fused) sets.push_back(InstructionSet::baseline);
  if (program.hot || program.use == Use::stage) sets.push_back(InstructionSet::avx512);
  if (program.source.find(dot_products_macro) != std::string::npos)
    sets.push_back(InstructionSet::avx512vnni);
  return sets;
}

// These go with best_instruction_set() in src/runtime/native/programs.cpp.
Words flags_for(InstructionSet set, const Toolchain& tools) {
  Words common{"--target=" + tools.target, "-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-Xclang",
               "-cl-ext=+cl_khr_fp64", "-O2", "-ffp-contract=off", "-fno-math-errno", "-fPIC",
               "-fvisibility=hidden", "-w",
               // The kernels' vectors are written out, and LLVM would take long to find no more.
               "-fno-vectorize"};
  if (set == InstructionSet::baseline) return common;
  if (set == InstructionSet::avx2) return common + Words{"-march=x86-64-v3"};
  Words wide = common + Words{"-march=x86-64-v4", "-mprefer-vector-width=512"};
  return set == InstructionSet::avx512 ? wide : wide + Words{"-mavx512vnni", "-D", dot_products_macro};
}

// What one run of Clang compiles: a kernel, or many stages, each of which takes less time than Clang's start.
struct Unit {
  InstructionSet set;
  std::string kernel;
  std::string source;
};

class Compiler {
 public:
  explicit Compiler(const Toolchain& tools) : tools_(tools) { fs::create_directories(tools.cache); }

  [[nodiscard]] fs::path compile(const Unit& unit) const {
    Words flags = flags_for(unit.set, tools_);
    if (!tools_.fuzzed.empty() && unit.kernel.starts_with(tools_.fuzzed))
      flags = flags + Words{"-fsanitize=fuzzer-no-link,address,undefined", "-fno-sanitize-recover=all"};
    std::string source = standard_library() + unit.source;
    const auto complete = [&](const fs::path& file) {
      if (unit.kernel.empty()) return;
      const fs::path expanded = file.string() + ".i";
      run(Words{tools_.clang} + flags + Words{"-E", "-P", file, "-o", expanded});
      const MappedFile text(expanded);
      write_text(file, source + kernel_entry(unit.kernel, {reinterpret_cast<const char*>(text.bytes().data()),
                                                           text.bytes().size()}));
      fs::remove(expanded);
    };
    return compile(source, flags, complete);
  }

  /// `complete` may add to the source file what follows from it.
  [[nodiscard]] fs::path compile(const std::string& source, const Words& flags,
                                 const std::function<void(const fs::path&)>& complete = {}) const {
    const std::uint64_t hash =
        hash_of_key(fmt::format("{} {}\n{}", tools_.version, fmt::join(flags, " "), source));
    fs::path object = tools_.cache / fmt::format("{:016x}.o", hash);
    if (fs::exists(object)) return object;
    // It stays if it does not compile.
    const fs::path file = tools_.cache / fmt::format("{:016x}-{}.txt", hash, getpid());
    write_text(file, source);
    if (complete) complete(file);
    // Clang itself lets the object appear whole.
    run(Words{tools_.clang} + flags + Words{"-c", file, "-o", object});
    fs::remove(file);
    return object;
  }

 private:
  const Toolchain& tools_;
};

// The units to compile, and the C source of the table that names their functions.
class Plan {
 public:
  Plan(const WantedPrograms& wanted, const std::string& prelude, const Toolchain& tools) : prelude_(prelude) {
    for (const auto& [key, program] : wanted) {
      std::array<std::string, runtime::native::instruction_set_names.size()> entries;
      entries.fill("0");
      for (const InstructionSet set : instruction_sets_for(program, tools))
        entries.at(static_cast<int>(set)) = add(program, set);
      rows_ += fmt::format("  {{{:#x}ull, {{{}}}}},\n", key, fmt::join(entries, ", "));
    }
    for (auto& [place, source] : stages_) units.push_back({place.first, {}, std::move(source)});
    // The long ones first, so that the cores end together.
    std::ranges::sort(units, std::greater(), [](const Unit& unit) { return unit.source.size(); });
  }

  [[nodiscard]] std::string table() const {
    std::string text;
    for (const std::string& symbol : symbols_) text += fmt::format("void {}(void);\n", symbol);
    return text +
           fmt::format(
               "const struct {{ unsigned long long key_hash; void (*entries[{}])(void); }} "
               "pixkiln_programs[] = {{\n{}}};\n"
               "const int pixkiln_program_count = sizeof pixkiln_programs / sizeof pixkiln_programs[0];\n",
               runtime::native::instruction_set_names.size(), rows_);
  }

  std::vector<Unit> units;

 private:
  // Returns the function's name. Programs with the same text share it.
  std::string add(const WantedProgram& program, InstructionSet set) {
    // A new stage then has only one part of them compiled again.
    constexpr std::uint64_t stage_units = 16;
    const std::uint64_t hash = hash_of_key(program.source);
    std::string symbol =
        fmt::format("pixkiln_{}_{:016x}_{}", program.use == Use::stage ? "stage" : program.name, hash,
                    runtime::native::instruction_set_names.at(static_cast<int>(set)));
    if (!symbols_.insert(symbol).second) return symbol;
    if (program.use != Use::stage) {
      units.push_back({set, program.name, fmt::format("#define ENTRY {}\n{}", symbol, program.source)});
      return symbol;
    }
    stages_.try_emplace({set, hash % stage_units}, prelude_).first->second += fmt::format(
        "#define ENTRY {0}\n#define STEP {0}_step\n{1}#undef STEP\n#undef ENTRY\n", symbol, program.source);
    return symbol;
  }

  const std::string& prelude_;
  std::set<std::string> symbols_;
  std::map<std::pair<InstructionSet, std::uint64_t>, std::string> stages_;
  std::string rows_;
};

}  // namespace

void build_library(const WantedPrograms& wanted, const std::string& prelude, const Toolchain& tools,
                   const fs::path& library) {
  const Plan plan(wanted, prelude, tools);
  const Compiler compiler(tools);
  Words objects(plan.units.size());
  tbb::parallel_for_each(
      plan.units, [&](const Unit& unit) { objects[&unit - plan.units.data()] = compiler.compile(unit); });
  objects.push_back(compiler.compile(
      plan.table(), {"--target=" + tools.target, "-x", "c", "-fPIC", "-fvisibility=hidden"}));
  fs::remove(library);
  run(Words{tools.archiver, "qcs", library} + objects);
}

}  // namespace pixkiln::precompile
