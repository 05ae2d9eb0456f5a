pixkiln_add_module(
  heif
  PURPOSE "HEIC and AVIF"
  LIBRARIES libheif>=1.12
  PACKAGES "libheif-dev")
