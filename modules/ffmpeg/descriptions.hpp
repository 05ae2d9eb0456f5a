// What a container says about a clip and its tracks: tags, chapters and side data.
#pragma once

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

void copy_side_data(const AVStream& from, AVStream& to,
                    const std::function<bool(AVPacketSideDataType)>& wanted);

/// The tags, without those that described the old encoding or the old length.
void copy_tags(const AVDictionary* from, AVDictionary** to, const io::Cut& cut);

/// Those that reach into the cut, shortened to it.
void copy_chapters(const AVFormatContext& input, AVFormatContext& output, const io::Cut& cut);

}  // namespace pixkiln::ffmpeg
