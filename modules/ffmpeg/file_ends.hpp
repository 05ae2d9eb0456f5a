// What the first and last bytes of a file say about whether it is whole, where FFmpeg does not tell.
#pragma once

#include "modules/ffmpeg/ffmpeg.hpp"

namespace pixkiln::ffmpeg {

/// For a source at its start. Whether it is an AVI that is shorter than it says.
bool is_cut_avi(io::ByteSource& source);

/// Whether a transport stream, with packets of `unit` bytes, seems to stop inside a frame of stream `id`. A
/// frame's last packet is filled up with stuffing, unless it happens to fit. False for a pipe.
bool stops_inside_frame(io::ByteSource& source, int unit, int id);

}  // namespace pixkiln::ffmpeg
