pixkiln_add_module(
  jpeg2000
  PURPOSE "JPEG 2000"
  LIBRARIES libopenjp2>=2.4
  PACKAGES "libopenjp2-7-dev")
