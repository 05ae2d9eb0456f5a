pixkiln_add_module(
  gif
  PURPOSE "GIF"
  LIBRARIES libgif
  PACKAGES "libgif-dev")
