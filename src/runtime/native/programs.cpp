#include "runtime/native/programs.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace pixkiln::runtime::native {
namespace {

// These go with the flags in precompile/compiler.cpp.
InstructionSet best_instruction_set() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return InstructionSet::baseline;
  const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq");
  if (!wide) return InstructionSet::avx2;
  return __builtin_cpu_supports("avx512vnni") ? InstructionSet::avx512vnni : InstructionSet::avx512;
#else
  return InstructionSet::baseline;
#endif
}

}  // namespace

InstructionSet chosen_instruction_set() {
  const char* wanted = std::getenv("PIXKILN_NATIVE_ISA");
  if (wanted == nullptr || *wanted == '\0') return best_instruction_set();
  return std::min(best_instruction_set(),
                  static_cast<InstructionSet>(
                      find_name("instruction set (PIXKILN_NATIVE_ISA)", wanted, instruction_set_names)));
}

std::span<const PrecompiledProgram> precompiled_programs() {
  return {&pixkiln_programs, static_cast<std::size_t>(pixkiln_program_count)};
}

std::uint64_t hash_of_key(std::string_view key) {
  return XXH3_64bits(key.data(), key.size());
}

Entry find_entry(std::string_view key, InstructionSet most) {
  const std::uint64_t hash = hash_of_key(key);
  const std::span programs = precompiled_programs();
  const auto found = std::ranges::lower_bound(programs, hash, {}, &PrecompiledProgram::key_hash);
  if (found == programs.end() || found->key_hash != hash) return nullptr;
  for (int set = static_cast<int>(most); set >= 0; --set) {
    if (const Entry entry = found->entries.at(set)) return entry;
  }
  return nullptr;
}

}  // namespace pixkiln::runtime::native
