find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
# Its sources are not ours to lint.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(_core PRIVATE PIXKILN_VERSION="${PROJECT_VERSION}")
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_core PRIVATE pixkiln fmt::fmt)
target_link_options(_core PRIVATE ${link_with_static_libraries_hidden})

if(SKBUILD)
  install(TARGETS _core DESTINATION pixkiln)
  install(TARGETS pixkiln_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
  # Where the Python package and the command each look for them.
  install(TARGETS ${pixkiln_modules} DESTINATION pixkiln)
  install(TARGETS ${pixkiln_modules} DESTINATION ${SKBUILD_DATA_DIR}/lib/pixkiln)
endif()
