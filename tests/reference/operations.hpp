// What each operation computes, written the slow and obvious way. Shares no code with the library.
#pragma once

#include <span>
#include <vector>

#include "pixkiln/blend.hpp"
#include "pixkiln/frame.hpp"
#include "pixkiln/threshold.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

HostImage histogram(const PixelView& pixels);
HostImage threshold(const PixelView& pixels, std::span<const Threshold> per_channel);
HostImage otsu(const PixelView& pixels);

/// Offsets say how far a plane's samples lie from the centres of their cells.
HostImage resize(const PixelView& pixels, int width, int height, Filter filter, double x_offset = 0,
                 double y_offset = 0);
/// The bytes of a frame as yuv420p of another size. An interlaced one has heights that 4 divides.
std::vector<std::uint8_t> resize_frame(const void* frame, const FrameFormat& format, int width, int height,
                                       Filter filter);

/// Of a window whose weights are the products of these, with mirrored borders.
HostImage weighted_mean(const HostImage& pixels, const std::vector<double>& across,
                        const std::vector<double>& down);

HostImage pyramid_down(const PixelView& pixels);
HostImage pyramid_up(const PixelView& pixels);

struct Feed {
  PixelView image;
  PixelView mask;
  Point corner;
};

struct Blend {
  HostImage image;
  HostImage mask;
};

Blend multi_band_blend(const Rect& area, std::span<const Feed> feeds, const MultiBandOptions& options);

}  // namespace pixkiln::reference
