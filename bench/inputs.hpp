// The sizes of the standard workloads, for pixkiln and its peers.
#pragma once

#include <array>
#include <cmath>

#include "pixkiln/frame.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::bench {

constexpr Shape array_shape{8192, 8192, 1, Sample::f32};

/// What the `chain` case makes of each byte.
inline std::array<std::uint8_t, 256> chain_table() {
  std::array<std::uint8_t, 256> table{};
  for (int value = 0; value < 256; ++value) {
    table.at(value) =
        static_cast<std::uint8_t>(std::lround(std::exp(0.45 * std::log(value / 255.0 + 0.01)) * 255 - 3));
  }
  return table;
}

/// A4 at 600 dpi.
constexpr Shape page_shape{4960, 7016};

/// A page as bits, with rules for an opening to find.
inline HostImage ruled_ink(const Shape& shape = page_shape) {
  const HostImage page = reference::page(shape, 1);
  return reference::paint({shape.width, shape.height, 1, Sample::bit}, [&](int x, int y, int) {
    return page.row(y)[x] < 128 || (y % 240 >= 236 && x % 900 < 700) ? 1 : 0;
  });
}

constexpr FrameFormat uhd_frame{PixelFormat::nv12, 3840, 2160};
constexpr ResizeOptions full_hd{1920, 1080, Filter::lanczos};

constexpr Shape photo_shape{4000, 3000, 3};
constexpr int photo_count = 6;
constexpr Rect panorama{0, 0, 10000, 5200};

/// Takes the result of `warp` to a sheet that fills most of a photo, a little tilted and seen from below.
constexpr std::array<std::array<double, 3>, 3> keystone{
    {{0.86, -0.09, 300}, {0.04, 0.8, 60}, {4e-6, -3e-5, 1}}};

constexpr Point photo_corner(int index) {
  return {3000 * (index % 3), 2200 * (index / 3)};
}

}  // namespace pixkiln::bench
