// A clip's frames, on their way to the device.
#pragma once

#include <array>

#include "io/video_stream.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln::jobs {

/// One being read, one on the device, one being written, and one to even out their pace.
inline constexpr std::size_t frames_in_flight = 4;

class FrameFeed {
 public:
  struct Staged {
    /// Null after the last frame.
    FrameStaging* staging = nullptr;
    double time = 0;
    double duration = 0;
    bool repeats_field = false;

    [[nodiscard]] TimedFrame upload() const { return {staging->upload(), time, duration, repeats_field}; }
  };

  /// Gives the frames from `start` to `end` of the options, and a few on each side for the stages that
  /// compare frames. `tracks` is whether sound and subtitles will be written.
  FrameFeed(io::ByteSource& source, const VideoOptions& options, bool tracks, Context context,
            const io::Notice& notice);

  [[nodiscard]] io::VideoReader& reader() const { return *reader_; }
  [[nodiscard]] VideoFormat format() const;
  /// The part that is wanted, in the frames' time. Nothing is the clip's own start.
  [[nodiscard]] std::optional<double> start() const { return start_; }
  [[nodiscard]] double end() const { return end_; }
  /// The length of that part, or 0 if it is not known.
  [[nodiscard]] double expected_seconds() const;

  Staged next(Tracker& tracker);

 private:
  std::unique_ptr<io::VideoReader> reader_;
  VideoTags tags_;
  Context context_;
  std::optional<double> start_;
  double end_;
  bool ended_ = false;
  std::array<std::optional<FrameStaging>, frames_in_flight> stagings_;
  std::size_t count_ = 0;
};

/// The format, with what the tags say instead.
VideoFormat retagged(VideoFormat format, const VideoTags& tags);
FrameFormat retagged(FrameFormat format, const VideoTags& tags);

}  // namespace pixkiln::jobs
