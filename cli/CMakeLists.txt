find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pixkiln_cli ${sources})
# CLI11's header takes longer to compile and lint than all of these files.
set_target_properties(pixkiln_cli PROPERTIES OUTPUT_NAME pixkiln UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(pixkiln_cli PRIVATE PIXKILN_VERSION="${PROJECT_VERSION}")
# The command only reads its arguments, and optimising CLI11 further would double the time that it takes to build.
target_compile_options(pixkiln_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(pixkiln_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_cli PRIVATE pixkiln pixkiln_bench pixkiln_checks CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
