// Pixels on the host, from one ICC profile to another.
#pragma once

#include <array>

#include "base/profiles_module.hpp"

namespace pixkiln {

using Profile = std::shared_ptr<const std::vector<std::uint8_t>>;

inline constexpr std::array<std::string_view, 3> known_profiles{"srgb", "display-p3", "adobe-rgb"};

/// How many colours its header says that it describes: 1, 3 or 4. It is 0 for null and for other spaces.
int colours_of_profile(const Profile& profile);

/// Null if the image has none, or its pixels have since left that profile's colour space.
Profile profile_in_force(const Metadata& metadata, const Shape& shape);

/// One of `known_profiles`, or its grey form.
Profile known_profile(std::string_view name, bool grey);

/// Pixels of u8, u16 or f32 in the numbers of `to`, on all cores. Alpha is copied. A null profile, on either
/// side, is sRGB. The result is grey or RGB as `to` is, and has `metadata` with that profile.
/// Throws ArgumentError for a profile that cannot be used, and FileError if the module is missing.
HostImage in_profile(const PixelView& pixels, const Metadata& metadata, const Profile& to,
                     Intent intent = Intent::perceptual);

}  // namespace pixkiln
