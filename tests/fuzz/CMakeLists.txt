# scripts/fuzz builds it with clang. This only tells clang-tidy how.
add_library(pixkiln_fuzz_targets OBJECT EXCLUDE_FROM_ALL targets.cpp)
target_include_directories(pixkiln_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_fuzz_targets PRIVATE pixkiln)
