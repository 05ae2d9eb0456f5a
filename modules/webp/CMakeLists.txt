pixkiln_add_module(
  webp
  PURPOSE "WebP"
  LIBRARIES libwebp libwebpdemux libwebpmux
  PACKAGES "libwebp-dev")
