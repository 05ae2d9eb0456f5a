// The rotation tag of TIFF and Exif.
#pragma once

#include "base/files.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

/// The image as it is meant to be seen. Values outside 2 to 8 leave it as it is.
HostImage upright(HostImage image, int orientation);

/// The same by an Exif block, which starts at its TIFF header. Its resolution serves if there is none yet.
HostImage apply_exif(HostImage image, Bytes exif);

/// TIFF's and Exif's unit is 2 for inches and 3 for centimetres; any other says nothing of true size.
std::optional<Resolution> resolution_in(int unit, double x, double y);

}  // namespace pixkiln::io
