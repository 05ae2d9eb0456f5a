// The ways in which a track of sound or subtitles gets from the input to the output.
#pragma once

#include "modules/ffmpeg/muxer.hpp"
#include "modules/ffmpeg/survey.hpp"

namespace pixkiln::ffmpeg {

/// Each adds a stream to the muxer, as the last thing that it does when it is made.
class Track {
 public:
  virtual ~Track() = default;
  /// The input's next packet of this track, which may be changed.
  virtual void take(AVPacket& packet) = 0;
  /// After the last packet.
  virtual void finish() {}
};

struct TrackSource {
  const AVStream& stream;
  /// What a survey found, or else what the header says.
  TrackFacts facts;
  bool in_dv = false;
  io::Cut cut;
};

std::unique_ptr<Track> copy_track(const TrackSource& source, Muxer& muxer);

/// Gives one format, whatever the input's does. `for_browsers` limits that to 5.1 at 48 kHz. Throws
/// FileError, with a reason that follows "is left out: ", if the sound cannot be decoded or encoded.
std::unique_ptr<Track> encode_sound(const TrackSource& source, const AVCodec& encoder, bool for_browsers,
                                    Muxer& muxer);

/// Text, to the container's own kind. Throws as encode_sound() does.
std::unique_ptr<Track> convert_subtitles(const TrackSource& source, Muxer& muxer);

}  // namespace pixkiln::ffmpeg
