# cmake -DSOURCE=a/name.cl -DHEADER=... -P embed_kernel.cmake
# Writes a header with the text as kernels::name. The #line makes a compiler's log name the real file.
get_filename_component(name "${SOURCE}" NAME_WE)
file(READ "${SOURCE}" text)
file(WRITE "${HEADER}" "#pragma once
#include <string_view>
namespace pixkiln::kernels {
inline constexpr std::string_view ${name} = R\"pixkiln(#line 1 \"${name}.cl\"
${text})pixkiln\";
}
")
