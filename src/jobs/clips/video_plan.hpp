// Which of the video job's inputs go to which output.
#pragma once

#include "pixkiln/video.hpp"

namespace pixkiln::jobs {

struct VideoPlan {
  struct Clip {
    std::filesystem::path input;
    std::filesystem::path output;
    /// `skip_existing` leaves it as it is.
    bool finished = false;
  };

  std::vector<Clip> clips{};
  std::vector<PassedOver> passed_over{};
  /// Whether the output is a folder, with a file for each input.
  bool batch = false;
  /// The caller's, settled().
  VideoOptions options{};
};

/// Lists folders, and makes the output's. Refuses wrong options, inputs that are not there, and whatever
/// would lose a file.
VideoPlan plan_video(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                     const VideoOptions& options);

/// Throws if a report of this name would replace a clip, an image or a protected file.
void check_report(const VideoPlan& plan, const std::filesystem::path& report);

/// The rest of videos().
JobReport run_video(const VideoPlan& plan, const Context& context, const JobControl& control);

}  // namespace pixkiln::jobs
