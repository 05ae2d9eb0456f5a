# cmake -DSOURCE=a/name.bin -DHEADER=... -P embed_bytes.cmake
# Writes a header with the bytes as kernels::name. A string compiles much faster than a list of numbers.
get_filename_component(name "${SOURCE}" NAME_WE)
file(SIZE "${SOURCE}" size)
file(READ "${SOURCE}" digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
file(WRITE "${HEADER}" "#pragma once
#include <string_view>
namespace pixkiln::kernels {
inline constexpr std::string_view ${name}(\"${escapes}\", ${size});
}
")
