// One steady time for a broadcast or a disc, whose own clock starts anywhere and jumps where parts were
// joined.
#pragma once

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

/// All times are in microseconds.
class Clock {
 public:
  explicit Clock(const AVFormatContext& input);

  /// Moves the packet's timestamps. After a jump, all streams go on from where the furthest had come.
  void adjust(AVPacket& packet, const AVStream& stream);

  /// Where the container says that the clip starts.
  [[nodiscard]] std::int64_t start() const { return start_; }
  /// The end of the stream's latest packet.
  [[nodiscard]] std::int64_t reached(int stream) const;
  [[nodiscard]] std::int64_t furthest() const { return furthest_; }

 private:
  struct Progress {
    std::int64_t shift = 0;
    std::int64_t reached = 0;
  };

  std::int64_t shift_for(std::int64_t time, const Progress& stream);

  bool may_jump_;
  std::int64_t start_ = 0;
  /// For the latest part. A stream takes it over when its own packets come to that part.
  std::int64_t shift_ = 0;
  std::map<int, Progress> streams_;
  std::int64_t furthest_ = 0;
};

}  // namespace pixkiln::ffmpeg
