// Whether a track of sound is copied or encoded, and with what.
#pragma once

#include "modules/ffmpeg/track.hpp"

namespace pixkiln::ffmpeg {

class SoundPlan {
 public:
  /// Throws ArgumentError for a codec that does not exist, or does not suit the container or `web`.
  SoundPlan(const VideoOptions& options, const io::ContainerOutput& output);

  [[nodiscard]] bool wants_sound() const { return mode_ != "none"; }

  /// `may_change` is for a track that could not be surveyed. Throws FileError, with a reason that follows
  /// "is left out: ".
  [[nodiscard]] std::unique_ptr<Track> start(const TrackSource& source, bool may_change, Muxer& muxer) const;

 private:
  [[nodiscard]] std::string why_no_copy(const TrackSource& source, bool may_change, const Muxer& muxer) const;

  std::string mode_;
  bool web_;
  /// Null unless the user named one.
  const AVCodec* encoder_ = nullptr;
};

}  // namespace pixkiln::ffmpeg
