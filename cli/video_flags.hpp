// The values of `pixkiln video`'s options, from what was typed. All throw ArgumentError.
#pragma once

#include "pixkiln/video.hpp"

namespace pixkiln::cli {

VideoFormat parse_raw(std::string_view text);
void parse_size(std::string_view text, ResizeOptions& size);
void parse_crop(std::string_view text, VideoOptions& options);
Ratio parse_aspect(std::string_view text);
int parse_quarter_turns(std::string_view degrees);
void parse_codec_option(std::string_view text, VideoOptions& options);

}  // namespace pixkiln::cli
