#pragma once

#include "jobs/options.hpp"

namespace pixkiln::jobs {

/// Declares `auto`, `sdr`, `denoise`, `fit` and `square_pixels`, under the heading that is open.
void describe_picture_stages(DeclaredOptions<VideoOptions>& declare);

}  // namespace pixkiln::jobs
