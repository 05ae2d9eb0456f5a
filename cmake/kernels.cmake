# Embeds each .cl and .bin file below `folder` in a header of the same relative path below `headers`, and appends the
# headers to the list called `list_name`.
function(pixkiln_embed_kernels list_name folder headers)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cl ${folder}/*.bin)
  foreach(kernel IN LISTS kernels)
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed_kernel.cmake)
    if(kernel MATCHES "\\.bin$")
      set(script ${PROJECT_SOURCE_DIR}/cmake/embed_bytes.cmake)
    endif()
    add_custom_command(
      OUTPUT ${headers}/${kernel}.hpp
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${folder}/${kernel} -DHEADER=${headers}/${kernel}.hpp -P ${script}
      DEPENDS ${folder}/${kernel} ${script}
      VERBATIM)
    list(APPEND ${list_name} ${headers}/${kernel}.hpp)
  endforeach()
  set(${list_name} ${${list_name}} PARENT_SCOPE)
endfunction()
