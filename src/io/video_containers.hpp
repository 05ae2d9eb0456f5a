// The border to the module that holds FFmpeg, which is loaded on demand and links none of the core.
#pragma once

#include <cstdio>

#include "base/modules.hpp"
#include "io/video_stream.hpp"

namespace pixkiln::io {

/// For messages, as the caller writes them.
struct OptionNames {
  std::string format;
  std::string raw;
  std::string allow_damage;
  std::string audio;
  std::string no_audio;
  std::string audio_tracks;
  std::string subtitle_tracks;
  std::string web;
};

struct ContainerOutput {
  std::string name;
  /// FFmpeg's name for the container.
  std::string muxer;
  std::FILE* stream = nullptr;
  /// Closes the stream and puts the file in its place. The file is given up when this function is destroyed.
  std::function<void()> commit;
  OptionNames names;
};

struct ContainerInput {
  ByteSource& source;
  Reading reading;
  bool allow_damage = false;
  /// Kinds of tracks that the user does not want, and so will not miss.
  bool without_sound = false;
  bool without_subtitles = false;
  bool to_sdr = false;
  /// Throws FileError for a size of frames that is past the limits.
  std::function<void(int width, int height)> check_size;
  OptionNames names;
};

struct ContainerModule {
  std::unique_ptr<VideoReader> (*open)(const ContainerInput& input, const Notice& notice);
  /// Throws FileError unless the input has a video stream.
  void (*check_input)(const ContainerInput& input);
  /// Throws ArgumentError for options that the container or the encoders do not take. It needs no stream.
  void (*check_output)(const ContainerOutput& output, const VideoOptions& options);
  std::unique_ptr<VideoWriter> (*create)(ContainerOutput output, const VideoOptions& options,
                                         const Notice& notice);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_CONTAINER_MODULE pixkiln_container_module_5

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
