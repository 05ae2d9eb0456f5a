cmake_minimum_required(VERSION 3.22)
file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(pixkiln VERSION ${version} DESCRIPTION "Image and video work on any CPU or OpenCL device" LANGUAGES CXX)

option(PIXKILN_TESTS "Build the tests that need only a device" OFF)
option(PIXKILN_PEER_TESTS "Build the tests against Tesseract, zimg and OpenCV" OFF)
option(PIXKILN_PYTHON "Build the Python module, with the nanobind of Python_EXECUTABLE" OFF)
option(PIXKILN_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Most of a file's compiling and linting goes to its headers.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile the sources of a folder together")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-fno-semantic-interposition)
# Filter weights and Otsu's scores must round as the trusted libraries' do: no fused multiply-add.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${PIXKILN_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 raises this falsely for any std::optional that holds a shared_ptr.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

include(GNUInstallDirs)
include(cmake/kernels.cmake)
include(cmake/system.cmake)
include(cmake/unity.cmake)

# The library opens OpenCL's loader at run time. Only tests and an example link it.
find_path(OPENCL_HEADERS CL/opencl.hpp REQUIRED)
find_package(OpenCL QUIET)
find_package(TIFF 4.5 REQUIRED)
find_package(JPEG REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# A call each, since one call would look for every library in the others' folders too, and might find another version.
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(LIBZ REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR>=3)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
pixkiln_embed_kernels(sources ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/kernels)

set(operation_list ${PROJECT_BINARY_DIR}/kernels/catalog/operation_list.hpp)
file(GLOB_RECURSE operation_sources CONFIGURE_DEPENDS src/ops/*.cpp)
add_custom_command(
  OUTPUT ${operation_list}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${operation_sources}" -DHEADER=${operation_list}
          -P ${PROJECT_SOURCE_DIR}/cmake/list_operations.cmake
  DEPENDS ${operation_sources} cmake/list_operations.cmake
  VERBATIM)
list(APPEND sources ${operation_list})

add_library(pixkiln_dependencies INTERFACE)
target_include_directories(pixkiln_dependencies SYSTEM INTERFACE ${OPENCL_HEADERS})
target_link_libraries(pixkiln_dependencies INTERFACE TIFF::TIFF JPEG::JPEG TBB::tbb fmt::fmt
                                                     Threads::Threads PkgConfig::SPNG PkgConfig::LIBZ PkgConfig::XXHASH
                                                     PkgConfig::DEFLATE PkgConfig::OPENEXR ${CMAKE_DL_LIBS})

add_library(pixkiln_objects OBJECT ${sources})
target_include_directories(pixkiln_objects PRIVATE include src ${PROJECT_BINARY_DIR}/kernels)
target_link_libraries(pixkiln_objects PRIVATE pixkiln_dependencies)
pixkiln_unite_by_folder(pixkiln_objects)
# ccache keeps nothing that was compiled with a precompiled header.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(pixkiln_objects PRIVATE <algorithm> <cmath> <filesystem> <map> <mutex> <fmt/format.h>
                            src/graph/node.hpp)
endif()

add_subdirectory(precompile)

# The command, the tests and the Python module reach behind the public headers, so they link this one.
add_library(pixkiln STATIC $<TARGET_OBJECTS:pixkiln_objects>)
add_library(pixkiln::pixkiln ALIAS pixkiln)
target_compile_features(pixkiln PUBLIC cxx_std_20)
target_include_directories(pixkiln PUBLIC include)
target_link_libraries(pixkiln PRIVATE pixkiln_programs pixkiln_dependencies)

include(cmake/modules.cmake)

add_subdirectory(tests)
if(PIXKILN_TESTS)
  add_subdirectory(tests/fuzz)
endif()
add_subdirectory(bench)
add_subdirectory(cli)
if(PIXKILN_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  add_subdirectory(examples)
  include(cmake/install.cmake)
endif()
