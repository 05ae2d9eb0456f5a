// The kernels and steps that Clang compiled when pixkiln was built. precompile/ writes the table.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace pixkiln::runtime::native {

/// Each needs more of the processor than the one before. Other processors than x86-64 have only the first.
enum class InstructionSet { baseline, avx2, avx512, avx512vnni };
inline constexpr std::array<std::string_view, 4> instruction_set_names{"baseline", "avx2", "avx512",
                                                                       "avx512vnni"};

/// The best that this processor has, or what PIXKILN_NATIVE_ISA names if that is less.
InstructionSet chosen_instruction_set();

/// Its true type is in calls.hpp.
using Entry = void (*)();

struct PrecompiledProgram {
  std::uint64_t key_hash;
  /// By instruction set, and null where it was not built for one.
  std::array<Entry, instruction_set_names.size()> entries;
};

std::uint64_t hash_of_key(std::string_view key);

/// The best version that needs no more than `most`, or null.
Entry find_entry(std::string_view key, InstructionSet most);

/// In the order of their hashes. Empty in a build without Clang.
std::span<const PrecompiledProgram> precompiled_programs();

}  // namespace pixkiln::runtime::native

extern "C" {
/// The first of the table.
extern const pixkiln::runtime::native::PrecompiledProgram pixkiln_programs;
extern const int pixkiln_program_count;
}
