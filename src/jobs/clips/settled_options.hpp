// A clip's options, checked, and with what `web` implies.
#pragma once

#include "pixkiln/video.hpp"

namespace pixkiln::jobs {

/// Throws ArgumentError for options that are out of range, or that contradict each other.
VideoOptions settled(VideoOptions options);

/// H.264 in 4:2:0 has no odd sizes. Takes off a last row or column, or if the picture is scaled anyway,
/// scales it to the even size. False if it was even.
bool make_even(const VideoFormat& input, PictureOptions& picture);

/// With the tags that browsers would otherwise each guess in their own way.
FrameFormat tagged_for_browsers(FrameFormat format);

}  // namespace pixkiln::jobs
