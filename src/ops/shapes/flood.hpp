#pragma once

#include "pixkiln/components.hpp"

namespace pixkiln::shapes {

/// The same bits as seed_fill(). A CPU spreads the seeds word by word, which costs nothing where they do not
/// reach.
Image flood(const Image& seeds, const Image& mask, Connectivity connectivity);

}  // namespace pixkiln::shapes
