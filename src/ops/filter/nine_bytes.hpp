// The host's half of nine_bytes.cl.
#pragma once

#include "ops/canvas/borders.hpp"

namespace pixkiln::filtering {

bool suits_nine_bytes(const runtime::Device& device, const Shape& shape, Border border);

/// `program` has what comes before nine_bytes.cl. The weights lie row by row, and for a median are not 0.
graph::Surface launch_nine_bytes(runtime::Device& device, runtime::Program program,
                                 const graph::Surface& image, Border border,
                                 const std::array<std::int16_t, 16>& weights, Sample to);

}  // namespace pixkiln::filtering
