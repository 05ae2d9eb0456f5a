add_executable(make_samples make_samples.cpp)
target_link_libraries(make_samples PRIVATE pixkiln)

add_executable(own_frames own_frames.cpp)
target_link_libraries(own_frames PRIVATE pixkiln)

if(OpenCL_FOUND)
  add_executable(opencl_host opencl_host.cpp)
  target_link_libraries(opencl_host PRIVATE pixkiln OpenCL::OpenCL)
endif()

if(PIXKILN_PEER_TESTS)
  foreach(example opencv_mat leptonica_pix)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE pixkiln pixkiln_peers)
  endforeach()
endif()
