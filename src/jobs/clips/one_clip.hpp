#pragma once

#include "pixkiln/video.hpp"

namespace pixkiln::jobs {

/// From one file to another. `options` are settled().
JobReport convert_clip(const std::filesystem::path& input, const std::filesystem::path& output,
                       const VideoOptions& options, const Context& context, const JobControl& control);

}  // namespace pixkiln::jobs
