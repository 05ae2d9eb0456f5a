pixkiln_add_module(
  pdf
  PURPOSE "reading PDFs"
  LIBRARIES libqpdf>=11 poppler-cpp
  PACKAGES "libqpdf-dev and libpoppler-cpp-dev")
