# `cmake --install` and `cpack`: the shared library, its packages, the command, and the command's manual.
include(CMakePackageConfigHelpers)

add_library(pixkiln_shared SHARED $<TARGET_OBJECTS:pixkiln_objects>)
set_target_properties(pixkiln_shared PROPERTIES OUTPUT_NAME pixkiln EXPORT_NAME pixkiln VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(pixkiln_shared INTERFACE cxx_std_20)
target_include_directories(pixkiln_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pixkiln_shared PRIVATE pixkiln_programs pixkiln_dependencies)
target_link_options(pixkiln_shared PRIVATE ${link_without_undefined_symbols} ${link_with_public_exports_only})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pixkiln)
install(TARGETS pixkiln_shared EXPORT pixkiln)
install(EXPORT pixkiln NAMESPACE pixkiln:: FILE pixkiln-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pixkiln-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/pixkiln-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY include/pixkiln TYPE INCLUDE)

file(RELATIVE_PATH up_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(packaging/pixkiln.pc.in pixkiln.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pixkiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set_target_properties(pixkiln_cli PROPERTIES INSTALL_RPATH "${run_path_origin}/../${CMAKE_INSTALL_LIBDIR}/pixkiln")
install(TARGETS pixkiln_cli)
install(TARGETS ${pixkiln_modules} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixkiln)

add_custom_command(
  OUTPUT pixkiln.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:pixkiln_cli> -DVERSION=${PROJECT_VERSION} -DPAGE=pixkiln.1
          -DTEMPLATE=${PROJECT_SOURCE_DIR}/packaging/pixkiln.1.in -P ${PROJECT_SOURCE_DIR}/cmake/write_manual.cmake
  DEPENDS pixkiln_cli packaging/pixkiln.1.in cmake/write_manual.cmake
  VERBATIM)
add_custom_target(pixkiln_manual ALL DEPENDS pixkiln.1)
install(FILES ${PROJECT_BINARY_DIR}/pixkiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME pixkiln)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pixkiln project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It cleans scans for OCR, converts and scales video, and blends panoramas.")
set(driver_packages "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd")
if(TARGET pixkiln_compiled_programs)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ${driver_packages})
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS ${driver_packages})
endif()
if(TARGET pixkiln_ocr)
  # The library comes without any language.
  list(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS tesseract-ocr-eng)
  list(JOIN CPACK_DEBIAN_PACKAGE_RECOMMENDS ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
endif()
if(TARGET pixkiln_heif)
  # Where libheif has its decoders in packages of their own.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libheif-plugin-libde265, libheif-plugin-dav1d")
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
