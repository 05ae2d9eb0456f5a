#pragma once

#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

/// What a page's directory says, as far as that is needed before libtiff reads it.
struct TiffDirectory {
  /// In the file.
  std::uint64_t start = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// The file calls it a smaller copy of another image.
  bool reduced = false;
  /// It points to images outside the chain of pages, as a camera's raw file does.
  bool has_subimages = false;
  /// libtiff makes this tag up where it is missing.
  bool has_extra_samples_tag = false;
  bool has_inks = false;
};

/// Leaves out masks and thumbnails, unless there is nothing else. Throws BadFile for a broken chain, and
/// ArgumentError for a size or a count past the limits.
std::vector<TiffDirectory> find_tiff_pages(Bytes file);

}  // namespace pixkiln::io
