// What the operations on pages compute, written the slow and obvious way.
#pragma once

#include "pixkiln/components.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/threshold.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::reference {

HostImage dilate(const PixelView& pixels, const Brick& brick);
HostImage erode(const PixelView& pixels, const Brick& brick);
HostImage sauvola(const PixelView& pixels, const SauvolaOptions& options);
HostImage label(const PixelView& bits, Connectivity connectivity);
/// In f64, without rounding places. The result keeps the size.
HostImage rotate(const PixelView& pixels, double degrees, double outside);

/// Bits: lines of letters like E, with a dot after each, that rise to the right by `degrees`.
HostImage lettered(const Shape& shape, double degrees = 0);
/// Shaded to 45% on the left of a wide page, with noise of up to `grain`.
HostImage badly_lit(const HostImage& ink, double grain);

}  // namespace pixkiln::reference
