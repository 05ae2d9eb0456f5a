// The table of a build without Clang, and of the tool that makes the real one.
#include "runtime/native/programs.hpp"

const pixkiln::runtime::native::PrecompiledProgram pixkiln_programs{};
const int pixkiln_program_count = 0;
