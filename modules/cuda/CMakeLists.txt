# It finds the driver when it runs, so building it needs no part of CUDA.
pixkiln_add_module(
  cuda
  PURPOSE "sharing memory with CUDA"
  LIBRARIES fmt
  PACKAGES "libfmt-dev")
if(TARGET pixkiln_cuda)
  target_link_libraries(pixkiln_cuda PRIVATE ${CMAKE_DL_LIBS})
endif()
