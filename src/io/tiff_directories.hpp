#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

/// Where the directory of each page of a TIFF starts. Thumbnails and masks count only if there is nothing
/// else. Throws BadFile for a broken chain, and ArgumentError for a size or a count past the limits.
std::vector<std::uint64_t> find_tiff_pages(Bytes file);

}  // namespace pixkiln::io
