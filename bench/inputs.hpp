// The sizes of the standard workloads, for pixkiln and its peers.
#pragma once

#include "pixkiln/frame.hpp"

namespace pixkiln::bench {

/// A4 at 600 dpi.
constexpr Shape page_shape{4960, 7016};

constexpr FrameFormat uhd_frame{PixelFormat::nv12, 3840, 2160};
constexpr ResizeOptions full_hd{1920, 1080, Filter::lanczos};

constexpr Shape photo_shape{4000, 3000, 3};
constexpr int photo_count = 6;
constexpr Rect panorama{0, 0, 10000, 5200};

constexpr Point photo_corner(int index) {
  return {3000 * (index % 3), 2200 * (index / 3)};
}

}  // namespace pixkiln::bench
