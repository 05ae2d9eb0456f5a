pixkiln_add_module(
  ffmpeg
  PURPOSE "video containers and codecs"
  LIBRARIES libavformat>=59.27 libavcodec libavutil libswresample
  PACKAGES "libavformat-dev, libavcodec-dev and libswresample-dev")
