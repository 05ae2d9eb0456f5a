pixkiln_add_module(
  ffmpeg
  PURPOSE "video containers and codecs"
  LIBRARIES libavformat>=59.27 libavcodec libavutil
  PACKAGES "libavformat-dev and libavcodec-dev")
