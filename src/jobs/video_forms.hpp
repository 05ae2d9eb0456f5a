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
/// Seconds or [H:]M:S, with a fraction.
bool read_start(std::string_view text, VideoOptions& options);
bool read_end(std::string_view text, VideoOptions& options);
/// A number or a fraction.
bool read_rate(std::string_view text, VideoOptions& options);
/// Numbers and languages with commas between them, all, or none.
bool read_audio_tracks(std::string_view text, VideoOptions& options);
bool read_subtitle_tracks(std::string_view text, VideoOptions& options);

}  // namespace pixkiln::jobs
