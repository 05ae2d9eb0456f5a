// A broadcast, a disc or a tape has no header that holds for all of it: tracks begin late, and change their
// format. An output's header must hold for all of it, so such an input's tracks are first read through.
#pragma once

#include "modules/ffmpeg/demuxer.hpp"
#include "modules/ffmpeg/sound_decoder.hpp"

namespace pixkiln::ffmpeg {

/// Of the part of a track that is wanted.
struct TrackFacts {
  /// False for a track that is announced and never comes.
  bool has_packets = false;
  /// The highest rate, with the layout that has the most channels. Nothing if no sound could be decoded.
  std::optional<SoundFormat> widest{};
  bool changes = false;
  /// Its timestamps leave the count of its samples, as at a join or a dropout.
  bool has_gaps = false;
  /// The timestamp of a last packet that is incomplete.
  std::optional<std::int64_t> broken_end{};
};

class Survey {
 public:
  /// Whether this input's header may not tell all.
  static bool is_needed(const Demuxer& input);

  /// Reads the source from its start, and decodes no picture.
  explicit Survey(const io::ContainerInput& input);

  /// All that were met, described by what was found in them.
  [[nodiscard]] std::span<AVStream* const> streams() const { return streams_of(demuxer_.format()); }
  [[nodiscard]] TrackFacts facts_of(int stream) const;

 private:
  struct Listening {
    TrackFacts facts{};
    std::optional<SoundDecoder> decoder{};
    std::optional<SoundFormat> format{};
    /// Where the next frame would be if there were no gaps.
    std::optional<double> expected{};
    /// How many frames in a row were elsewhere.
    int astray = 0;

    void hear(const AVFrame& frame, std::optional<double> time);
  };

  void take(const AVPacket& packet);
  void describe_streams();

  Demuxer demuxer_;
  double from_;
  double until_;
  std::map<int, Listening> tracks_;
};

}  // namespace pixkiln::ffmpeg
