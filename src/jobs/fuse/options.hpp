#pragma once

#include "base/declared_options.hpp"
#include "pixkiln/fuse.hpp"

namespace pixkiln::jobs {

const DeclaredOptions<FuseOptions>& fuse_options();

inline constexpr std::string_view usual_soft_masks = "softmask-%n.tif";
inline constexpr std::string_view usual_hard_masks = "hardmask-%n.tif";

}  // namespace pixkiln::jobs
