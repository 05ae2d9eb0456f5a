// The values of video's options that have a form of their own. Each reader gives false for any other text.
#pragma once

#include "pixkiln/video.hpp"

namespace pixkiln::jobs {

/// FORMAT:WxH[@RATE]
bool read_raw(std::string_view text, VideoOptions& options);
/// WxH
bool read_size(std::string_view text, VideoOptions& options);
/// auto, TOP:BOTTOM:LEFT:RIGHT, or those four as a list.
bool read_crop(std::string_view text, VideoOptions& options);
/// W:H or W/H
bool read_aspect(std::string_view text, VideoOptions& options);
/// Degrees, a multiple of 90.
bool read_rotation(std::string_view text, VideoOptions& options);

}  // namespace pixkiln::jobs
