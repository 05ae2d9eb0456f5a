// Which tracks a list such as "2,deu" means.
#pragma once

#include "modules/ffmpeg/muxer.hpp"

namespace pixkiln::ffmpeg {

/// Those of `tracks`, all of one kind, that the list names, in its order. Throws ArgumentError, which lists
/// the tracks, for a number that is not among them, or if there are some and none has a language of the list.
/// `option` is the list's name.
std::vector<const AVStream*> choose_tracks(const std::vector<const AVStream*>& tracks,
                                           const std::vector<std::string>& list, const std::string& option,
                                           const Muxer& muxer);

}  // namespace pixkiln::ffmpeg
