// What Clang is given around a program's own text.
#pragma once

#include <string>
#include <string_view>

namespace pixkiln::precompile {

/// Takes the place of a driver's headers and library.
const std::string& standard_library();

/// A function ENTRY that calls the kernel with an array of Arguments. `preprocessed` is the kernel's program,
/// in which its parameters can be read.
std::string kernel_entry(std::string_view kernel, std::string_view preprocessed);

}  // namespace pixkiln::precompile
