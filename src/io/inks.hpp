// The ICC profile of a CMYK file, which says how its inks look.
#pragma once

#include "base/profiles_module.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {

/// Has `rows` give sRGB through the page's profile, if it has one for its inks. A page is still worth reading
/// if that profile cannot be applied: the inks are then taken as ideal, and the result is a notice that says
/// so.
std::vector<std::string> apply_ink_profile(const Metadata& stored, RowDecoder& rows);

/// A profile of inks says nothing of the RGB that they are decoded to.
Metadata without_ink_profile(Metadata metadata);

}  // namespace pixkiln::io
