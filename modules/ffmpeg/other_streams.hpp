// All that an output gets besides the pictures: sound, subtitles, attachments, chapters and tags.
#pragma once

#include "modules/ffmpeg/reader.hpp"
#include "modules/ffmpeg/sound_plan.hpp"

namespace pixkiln::ffmpeg {

class OtherStreams {
 public:
  /// Inside the demuxer's divert(). Adds to the muxer, after its video stream, what the options ask for, and
  /// warns of what it cannot. Throws FileError if that is all the sound.
  OtherStreams(Reader& input, const VideoOptions& options, const SoundPlan& sound, const io::Cut& cut,
               Muxer& muxer);

  /// Once the header is written.
  void take(AVPacket& packet);
  /// Reads what is still missing up to the cut's end, and writes what the tracks hold back.
  void finish();

 private:
  void add_sound(const std::vector<const AVStream*>& streams, const SoundPlan& plan, bool is_chosen);
  void add_subtitles(const AVStream& stream);
  void add_rest(const AVStream& stream);
  void add(const AVStream& stream, std::unique_ptr<Track> track);
  void leave_out(const AVStream& stream, std::string_view why) const;
  [[nodiscard]] TrackSource source_for(const AVStream& stream) const;

  Reader& input_;
  io::Cut cut_;
  Muxer& muxer_;
  /// By the input's index. Null for a stream that is left out.
  std::map<int, std::unique_ptr<Track>> tracks_;
  std::vector<int> sound_streams_;
};

}  // namespace pixkiln::ffmpeg
