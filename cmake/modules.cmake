# Each folder of modules/ becomes a library that src/base/modules.cpp loads on demand. Large libraries take longer
# to load than a small job takes to run, and not every machine has them.
set_property(GLOBAL PROPERTY pixkiln_modules "")

# pixkiln_add_module(NAME PURPOSE words LIBRARIES names-for-pkg-config... PACKAGES words)
# Builds the folder's sources as libpixkiln_NAME.so, unless the switch PIXKILN_NAME is off or a library is missing.
function(pixkiln_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "PURPOSE;PACKAGES" "LIBRARIES")
  string(TOUPPER PIXKILN_${name} switch)
  option(${switch} "Build the module for ${module_PURPOSE}, if its libraries are found" ON)
  set(target pixkiln_${name})

  set(left_out "")
  if(${switch})
    pkg_check_modules(${target} QUIET IMPORTED_TARGET ${module_LIBRARIES})
    if(NOT ${target}_FOUND)
      list(JOIN module_LIBRARIES ", " libraries)
      set(left_out "it needs ${libraries} (on Debian and Ubuntu, ${module_PACKAGES})")
    endif()
  else()
    set(left_out "${switch} is off")
  endif()
  if(left_out)
    message(STATUS "The module for ${module_PURPOSE} is left out: ${left_out}")
    # One from an earlier build would still be loaded.
    file(REMOVE ${PROJECT_BINARY_DIR}/lib${target}.so)
    return()
  endif()

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} MODULE ${sources})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE PkgConfig::${target} fmt::fmt)
  target_link_options(${target} PRIVATE ${link_without_undefined_symbols})
  add_dependencies(pixkiln ${target})
  set_property(GLOBAL APPEND PROPERTY pixkiln_modules ${target})
endfunction()

file(GLOB module_lists CONFIGURE_DEPENDS modules/*/CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
# The targets that are built, for those who install them.
get_property(pixkiln_modules GLOBAL PROPERTY pixkiln_modules)
