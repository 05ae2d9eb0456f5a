# Video containers and codecs, as a module that is loaded on demand: FFmpeg's libraries take longer to load than
# a small job takes to run. The library looks for it beside its own binary, and in pixkiln/ and ../lib/pixkiln/.
pkg_check_modules(FFMPEG IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil)
if(NOT FFMPEG_FOUND)
  message(STATUS "Without libavformat and libavcodec, `video` takes Y4M and bare frames only")
  return()
endif()

file(GLOB container_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/containers/*.cpp)
add_library(pixkiln_containers MODULE ${container_sources})
set_target_properties(pixkiln_containers PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden
                                                    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(pixkiln_containers PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                                      ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_containers PRIVATE PkgConfig::FFMPEG fmt::fmt)
target_link_options(pixkiln_containers PRIVATE LINKER:--no-undefined)
add_dependencies(pixkiln pixkiln_containers)
