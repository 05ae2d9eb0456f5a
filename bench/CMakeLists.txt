add_library(pixkiln_bench STATIC cases.cpp measure.cpp)
target_include_directories(pixkiln_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_bench PUBLIC pixkiln_reference PRIVATE fmt::fmt)

if(PIXKILN_PEER_TESTS)
  add_executable(pixkiln_peer_bench peers.cpp)
  target_link_libraries(pixkiln_peer_bench PRIVATE pixkiln_bench pixkiln_peers fmt::fmt)
endif()
