cmake_minimum_required(VERSION 3.22)
project(pixkiln VERSION 0.1.0 LANGUAGES CXX)

option(PIXKILN_TESTS "Build the tests that need only a device" OFF)
option(PIXKILN_PEER_TESTS "Build the tests against Tesseract, zimg and OpenCV" OFF)
option(PIXKILN_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Filter weights and Otsu's scores must round as the trusted libraries' do: no fused multiply-add.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${PIXKILN_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 raises this falsely for any std::optional that holds a shared_ptr.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

find_package(OpenCL REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(JPEG REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SMALL_LIBRARIES REQUIRED IMPORTED_TARGET spng zlib libexif libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*.cl)
foreach(kernel IN LISTS kernels)
  set(header ${PROJECT_BINARY_DIR}/kernels/${kernel}.hpp)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src/${kernel} -DHEADER=${header}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernel.cmake
    DEPENDS src/${kernel} cmake/embed_kernel.cmake
    VERBATIM)
  list(APPEND sources ${header})
endforeach()

add_library(pixkiln STATIC ${sources})
add_library(pixkiln::pixkiln ALIAS pixkiln)
target_compile_features(pixkiln PUBLIC cxx_std_20)
target_include_directories(pixkiln PUBLIC include PRIVATE src ${PROJECT_BINARY_DIR}/kernels)
target_link_libraries(pixkiln PRIVATE OpenCL::OpenCL TIFF::TIFF JPEG::JPEG TBB::tbb fmt::fmt Threads::Threads
                                      PkgConfig::SMALL_LIBRARIES)

include(cmake/containers.cmake)
include(cmake/exr.cmake)

add_subdirectory(tests)
add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(examples)
