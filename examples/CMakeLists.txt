add_executable(make_samples make_samples.cpp)
target_link_libraries(make_samples PRIVATE pixkiln)
