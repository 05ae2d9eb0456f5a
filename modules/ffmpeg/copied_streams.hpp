// What goes from container to container as it is: sound, subtitles, attachments, chapters and metadata.
#pragma once

#include "modules/ffmpeg/demuxer.hpp"

namespace pixkiln::ffmpeg {

/// For a container that knows its kind, and has no stream yet.
Owned<AVFormatContext> new_output(const std::string& muxer);

class CopiedStreams {
 public:
  /// Adds to the output, after its video stream, all that it can hold. It warns of the rest.
  CopiedStreams(const Demuxer& input, AVFormatContext& output, io::Notice warn);

  /// Makes the input's packet one of the output, whose header has been written. False if it has no place
  /// there.
  bool adapt(AVPacket& packet);

 private:
  struct Route {
    AVRational time_base{};
    /// Null if the stream is left out.
    const AVStream* to = nullptr;
    std::optional<std::int64_t> last_time{};
  };

  io::Notice warn_;
  std::vector<std::optional<Route>> routes_;
  bool matroska_;
};

}  // namespace pixkiln::ffmpeg
