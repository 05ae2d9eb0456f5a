# The native back end's programs, as pixkiln_programs. A tool that is linked from the library calls every
# operation to learn which it needs, and has Clang compile them.
option(PIXKILN_NATIVE "Compile the kernels for the CPU ahead of time, so that no driver is needed" ON)
set(PIXKILN_KERNEL_OBJECTS ${PROJECT_BINARY_DIR}/kernel-objects CACHE PATH
    "Keeps the compiled kernels; builds may share it")

add_library(pixkiln_no_programs STATIC no_programs.cpp)
target_include_directories(pixkiln_no_programs PRIVATE ${PROJECT_SOURCE_DIR}/src)
add_library(pixkiln_programs INTERFACE)

if(PIXKILN_NATIVE)
  find_program(PIXKILN_CLANG NAMES clang clang-22 clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15
                                   clang-14 DOC "Compiles the kernels for the native back end")
  if(PIXKILN_CLANG)
    execute_process(COMMAND ${PIXKILN_CLANG} -dumpversion OUTPUT_VARIABLE clang_version
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpmachine OUTPUT_VARIABLE target OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(CMAKE_CXX_COMPILER_TARGET)
    set(target ${CMAKE_CXX_COMPILER_TARGET})
  endif()
endif()

if(NOT PIXKILN_NATIVE)
  set(lacking "PIXKILN_NATIVE is off")
elseif(NOT clang_version VERSION_GREATER_EQUAL 14)
  set(lacking "it needs Clang 14 or later (Debian's package clang)")
elseif(NOT target MATCHES "^(x86_64|aarch64)-")
  set(lacking "it is for x86-64 and aarch64")
endif()
if(lacking)
  message(STATUS "The native back end is left out, since ${lacking}. pixkiln will need an OpenCL driver")
  target_link_libraries(pixkiln_programs INTERFACE pixkiln_no_programs)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pixkiln_embed_kernels(sources ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
add_executable(pixkiln_precompile ${sources} $<TARGET_OBJECTS:pixkiln_objects>)
target_include_directories(pixkiln_precompile PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                                                      ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pixkiln_precompile PRIVATE pixkiln_dependencies)
# It runs for a moment, and optimising it would take longer.
target_compile_options(pixkiln_precompile PRIVATE -O0)

set(library ${CMAKE_CURRENT_BINARY_DIR}/libpixkiln_programs.a)
add_custom_command(
  OUTPUT ${library}
  COMMAND pixkiln_precompile ${PIXKILN_CLANG} ${clang_version} ${target} ${CMAKE_AR} ${PIXKILN_KERNEL_OBJECTS} ${library}
  DEPENDS pixkiln_precompile
  COMMENT "Compiling the kernels for the native back end"
  VERBATIM)
add_custom_target(pixkiln_compiled_programs DEPENDS ${library})
add_dependencies(pixkiln_programs pixkiln_compiled_programs)
target_link_libraries(pixkiln_programs INTERFACE ${library})
