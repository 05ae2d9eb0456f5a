# What only Linux and its linkers have. The flags make builds stricter and exports fewer, and nothing needs them
# to work. The counterparts of this file are src/base/system.cpp and python/pixkiln/_system.py.
option(PIXKILN_POSIX_ONLY "On Linux too, use none of its own calls and linker flags" OFF)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT PIXKILN_POSIX_ONLY)
  set(link_without_undefined_symbols LINKER:--no-undefined)
  set(link_with_public_exports_only LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)
  set(link_with_static_libraries_hidden LINKER:--exclude-libs,ALL)
  set_property(SOURCE src/base/system.cpp PROPERTY COMPILE_DEFINITIONS PIXKILN_LINUX)
endif()
# As an object of its own, it can be replaced in the tests by its POSIX form.
set_property(SOURCE src/base/system.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# In a run path, the folder of the binary itself.
if(APPLE)
  set(run_path_origin "@loader_path")
else()
  set(run_path_origin "$ORIGIN")
endif()
