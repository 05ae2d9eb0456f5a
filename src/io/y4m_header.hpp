#pragma once

#include "io/video_stream.hpp"

namespace pixkiln::io {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";

struct Y4mHeader {
  VideoHeader video;
  /// Each frame says its own field order.
  bool mixed_fields = false;
};

/// `line` is what follows the signature. Throws BadFile.
Y4mHeader parse_y4m_header(std::string_view line);
/// From what follows "FRAME" in a stream of mixed fields.
FieldOrder parse_y4m_frame_fields(std::string_view line);

bool y4m_holds(PixelFormat format);
/// With the signature and the line's end.
std::string y4m_header(const VideoFormat& format, const std::vector<std::string>& extensions);

}  // namespace pixkiln::io
