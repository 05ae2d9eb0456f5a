pixkiln_add_module(
  profiles
  PURPOSE "ICC profiles"
  LIBRARIES lcms2>=2.8
  PACKAGES "liblcms2-dev")
