// The rotation tag of TIFF and Exif.
#pragma once

#include "io/exif.hpp"
#include "io/formats.hpp"

namespace pixkiln::io {

/// The image as it is meant to be seen. Values outside 2 to 8 leave it as it is.
HostImage upright(HostImage image, int orientation);
PageInfo upright(PageInfo page, int orientation);

inline constexpr double metres_per_inch = 0.0254;

/// PNG and BMP count whole pixels a metre, so 300 dpi comes back as 299.9994 unless it is recognised.
double whole_per_inch(std::uint32_t per_metre);

/// TIFF's and Exif's unit is 2 for inches and 3 for centimetres; any other says nothing of true size.
std::optional<Resolution> resolution_in(int unit, double x, double y);

}  // namespace pixkiln::io
