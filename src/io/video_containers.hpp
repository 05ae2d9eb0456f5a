// The border to the module that holds FFmpeg, which is loaded on demand and links none of the core.
#pragma once

#include <cstdio>

#include "base/modules.hpp"
#include "io/video_stream.hpp"

namespace pixkiln::io {

struct ContainerOutput {
  std::string name;
  /// FFmpeg's name for the container.
  std::string muxer;
  std::FILE* stream = nullptr;
  /// Closes the stream and puts the file in its place. The file is given up when this function is destroyed.
  std::function<void()> commit;
  /// For messages, as the caller writes it.
  std::string format_option;
};

struct ContainerInput {
  ByteSource& source;
  bool allow_damage = false;
  /// Throws FileError for a size of frames that is past the limits.
  std::function<void(int width, int height)> check_size;
  /// For messages, as the caller writes them.
  std::string raw_option;
  std::string allow_damage_flag;
};

struct ContainerModule {
  std::unique_ptr<VideoReader> (*open)(const ContainerInput& input, const Notice& notice);
  std::unique_ptr<VideoWriter> (*create)(ContainerOutput output, const VideoOptions& options,
                                         const Notice& notice);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_CONTAINER_MODULE pixkiln_container_module_4

/// Throws FileError, which starts with `need`, if the module cannot be loaded.
inline ContainerModule container_module(const std::string& need) {
  constexpr Module ffmpeg{.name = "ffmpeg",
                          .entry = PIXKILN_QUOTE(PIXKILN_CONTAINER_MODULE),
                          .run_packages = "ffmpeg",
                          .build_packages = "libavformat-dev and libavcodec-dev",
                          .workaround = "pipe Y4M from and to ffmpeg"};
  return *static_cast<const ContainerModule*>(load_module(ffmpeg, need));
}

}  // namespace pixkiln::io
