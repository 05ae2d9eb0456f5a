# The plain references also check each benchmark's result, so they are always built.
file(GLOB references CONFIGURE_DEPENDS reference/*.cpp)
add_library(pixkiln_reference STATIC ${references})
target_include_directories(pixkiln_reference PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_reference PUBLIC pixkiln PRIVATE fmt::fmt JPEG::JPEG)

# `pixkiln selftest` runs these.
file(GLOB checks CONFIGURE_DEPENDS checks/*checks.cpp)
add_library(pixkiln_checks STATIC ${checks})
target_include_directories(pixkiln_checks PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_checks PUBLIC pixkiln_reference PRIVATE fmt::fmt)

if(NOT PIXKILN_TESTS AND NOT PIXKILN_PEER_TESTS)
  return()
endif()

find_package(GTest REQUIRED)
add_library(pixkiln_test_main OBJECT device_test.cpp)
target_include_directories(pixkiln_test_main PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixkiln_test_main PUBLIC pixkiln_checks GTest::gmock)
# Tests spend their time compiling kernels, and optimising them would only slow the build.
target_compile_options(pixkiln_test_main PUBLIC -O0)

if(PIXKILN_TESTS)
  find_package(rapidcheck REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
  list(FILTER sources EXCLUDE REGEX "/(peers|faults)/[^/]*$")
  add_executable(pixkiln_tests ${sources})
  pixkiln_unite_by_folder(pixkiln_tests)
  target_link_libraries(pixkiln_tests PRIVATE pixkiln_test_main rapidcheck OpenCL::OpenCL)

  # The command as it is where only POSIX can be relied on. The linker prefers this object to the library's.
  add_executable(pixkiln_posix ${PROJECT_SOURCE_DIR}/src/base/system.cpp $<TARGET_OBJECTS:pixkiln_cli>)
  set_target_properties(pixkiln_posix PROPERTIES UNITY_BUILD OFF)
  target_include_directories(pixkiln_posix PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(pixkiln_posix PRIVATE pixkiln_bench pixkiln_checks fmt::fmt)

  # These two come between the library and the driver, each in its own way.
  add_executable(pixkiln_fault_tests faults/failing_calls_test.cpp faults/shim.cpp)
  target_link_libraries(pixkiln_fault_tests PRIVATE pixkiln_test_main OpenCL::OpenCL)
  add_executable(run_checks drivers/run_checks.cpp drivers/oclgrind_mends.cpp)
  target_link_libraries(run_checks PRIVATE pixkiln_checks fmt::fmt OpenCL::OpenCL)

  add_library(broken_driver MODULE drivers/broken_driver.cpp)
  set_target_properties(broken_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                 CXX_VISIBILITY_PRESET default)
  target_include_directories(broken_driver SYSTEM PRIVATE ${OPENCL_HEADERS})
endif()

if(PIXKILN_PEER_TESTS)
  pkg_check_modules(PEERS REQUIRED IMPORTED_TARGET lept zimg)
  # Their own package files would bring in libarchive, curl and every module of OpenCV.
  find_library(TESSERACT tesseract REQUIRED)
  find_path(OPENCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
  add_library(pixkiln_peers INTERFACE)
  target_include_directories(pixkiln_peers SYSTEM INTERFACE ${OPENCV_HEADERS})
  target_link_libraries(pixkiln_peers INTERFACE PkgConfig::PEERS ${TESSERACT} opencv_stitching opencv_imgproc opencv_core)

  file(GLOB sources CONFIGURE_DEPENDS peers/*_test.cpp)
  add_executable(pixkiln_peer_tests ${sources})
  target_link_libraries(pixkiln_peer_tests PRIVATE pixkiln_test_main pixkiln_peers)
endif()
