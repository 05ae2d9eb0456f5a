# OpenEXR files.
find_package(OpenEXR 3 REQUIRED)
target_link_libraries(pixkiln PRIVATE OpenEXR::OpenEXR)
