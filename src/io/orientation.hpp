// The rotation tag of TIFF and Exif.
#pragma once

#include "io/formats.hpp"

namespace pixkiln::io {

/// The image as it is meant to be seen. Values outside 2 to 8 leave it as it is.
HostImage upright(HostImage image, int orientation);
PageInfo upright(PageInfo page, int orientation);

/// The orientation in an Exif block, which starts at its TIFF header and may be empty. Its resolution
/// serves if there is none yet.
int read_exif(Bytes exif, Metadata& metadata);

/// TIFF's and Exif's unit is 2 for inches and 3 for centimetres; any other says nothing of true size.
std::optional<Resolution> resolution_in(int unit, double x, double y);

}  // namespace pixkiln::io
