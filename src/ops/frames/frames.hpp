// What the operations on frames share, and offer to the pipeline.
#pragma once

#include "base/frame_layout.hpp"

namespace pixkiln::frames {

/// Images whose channels, one after another, are Y, U and V, or R, G and B, or grey, in the low bits of their
/// samples. In YUV, luma has an image to itself.
using Channels = std::vector<Image>;

Channels unpack(const Frame& frame);
Frame pack(const FrameFormat& format, const Channels& channels);

/// convert(), to a format that is given in full.
Frame convert_to(const Frame& frame, const FrameFormat& to, Filter filter, bool dither);

/// The planes turned clockwise and then mirrored. Chroma that is not subsampled alike both ways is first
/// made whole.
Frame orient(const Frame& frame, int quarter_turns, bool mirrored, Filter filter);
FrameFormat oriented(FrameFormat format, int quarter_turns);

/// convert_to(), between black bars if the displayed shapes differ.
Frame fit(const Frame& frame, const FrameFormat& to, Filter filter, bool dither);

}  // namespace pixkiln::frames
