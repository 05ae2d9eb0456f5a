# cmake "-DSOURCES=a.cpp;b.cpp" -DHEADER=... -P list_operations.cmake
# Writes a header that names each PIXKILN_OPERATION of the sources. The catalog refers to them all through it, so a
# linker keeps them; it would drop one that registered itself from a static library.
set(names)
foreach(source IN LISTS SOURCES)
  file(STRINGS ${source} lines REGEX "^PIXKILN_OPERATION\\(")
  list(TRANSFORM lines REPLACE "^PIXKILN_OPERATION\\(([a-z0-9_]+).*" "X(\\1)")
  list(APPEND names ${lines})
endforeach()
list(SORT names)
list(JOIN names " " names)
# This leaves a header alone that would not change.
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#pragma once\n#define PIXKILN_FOR_EACH_OPERATION(X) ${names}\n")
