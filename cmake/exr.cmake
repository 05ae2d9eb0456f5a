# OpenEXR files. Only one source needs its headers.
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3)
list(TRANSFORM OPENEXR_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE openexr_headers)
set_source_files_properties(src/io/exr.cpp PROPERTIES COMPILE_OPTIONS "${openexr_headers}")
target_link_libraries(pixkiln PRIVATE ${OPENEXR_LINK_LIBRARIES})
