find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pixkiln_cli ${sources})
set_target_properties(pixkiln_cli PROPERTIES OUTPUT_NAME pixkiln)
target_compile_definitions(pixkiln_cli PRIVATE PIXKILN_VERSION="${PROJECT_VERSION}")
target_include_directories(pixkiln_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_cli PRIVATE pixkiln pixkiln_bench CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
