// Exif and XMP, on their way from a file into Metadata and on into another file.
#pragma once

#include <array>

#include "io/exif_tags.hpp"
#include "pixkiln/pixels.hpp"

namespace pixkiln::io {

/// Keeps an Exif block, which starts at its TIFF header and may be empty, with its rotation tag reset.
/// Returns what that tag was. Its resolution serves if there is none yet.
int read_exif(Bytes exif, Metadata& metadata);
/// Keeps what a camera or an author noted in the TIFF's directory at `start`, if anything.
void read_exif_of_tiff(Bytes file, std::uint64_t start, Metadata& metadata);
/// Keeps an XMP packet, which may be empty, with its rotation tag reset.
void read_xmp(Bytes xmp, Metadata& metadata);

/// The block for a file of this shape, or nothing. It has no thumbnail, which would show the picture as it
/// was. All else stays in its place, since a maker's notes hold offsets of their own.
std::vector<std::uint8_t> exif_to_write(const Metadata& metadata, const Shape& shape);

/// The texts of a main directory: description, make, model, software, date, artist and copyright.
inline constexpr std::array<std::uint16_t, 7> exif_text_tags{270, 271, 272, 305, 306, 315, 33432};

/// What stands before a block in JPEG, and by mistake in some other files.
inline constexpr std::string_view exif_label{"Exif\0\0", 6};

}  // namespace pixkiln::io
