// An input that is ready to give its finished frames, for the job and for FrameReader.
#pragma once

#include "jobs/clips/frame_feed.hpp"
#include "jobs/clips/picture_steps.hpp"

namespace pixkiln::jobs {

class OpenClip {
 public:
  struct Use {
    /// Null if the frames go to the caller.
    const io::VideoWriter* writer = nullptr;
    /// Whether sound and subtitles will be written.
    bool tracks = false;
    io::Notice notice;
    std::function<bool()> cancelled;
    /// For each frame that is read to find bars, with how many there are, or 0 if that is not known.
    std::function<void(std::int64_t total)> on_surveyed{};
  };

  /// `options` are settled(). Reads the clip through if they ask to find its bars.
  OpenClip(const std::filesystem::path& path, const VideoOptions& options, const Context& context,
           const Use& use, Tracker& tracker);

  [[nodiscard]] FrameFeed& feed() { return feed_; }
  [[nodiscard]] PictureSteps& steps() { return steps_; }
  /// For a clip that has given no frame. Throws ArgumentError if that is because of the cut.
  void check_cut() const;

 private:
  std::unique_ptr<io::ByteSource> source_;
  VideoOptions options_;
  FrameFeed feed_;
  PictureSteps steps_;
};

}  // namespace pixkiln::jobs
