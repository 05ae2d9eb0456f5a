// What an image says of its colours and its origin: ICC profiles, Exif and XMP.
#pragma once

#include <string>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// What becomes of colours that the new profile lacks, as the ICC names it.
enum class Intent { perceptual, relative, saturation, absolute };

struct ProfileOptions {
  /// `srgb`, `display-p3`, `adobe-rgb`, or the name of an ICC file for RGB or grey.
  std::string to = "srgb";
  Intent intent = Intent::perceptual;
};

/// The same colours in the numbers of another profile, which the result carries. An image without a profile
/// is taken for sRGB. Of u8, u16 or f32; alpha stays as it is. Grey stays grey for the three named profiles.
/// Little CMS does this on the host.
Image convert_profile(const Image& image, const ProfileOptions& options = {});

/// The image without Exif and XMP, which can tell when and where it was taken. Its profile stays.
Image strip(const Image& image);

}  // namespace pixkiln
#pragma GCC visibility pop
