// The host's half of packs.cl.
#pragma once

#include "graph/schedule.hpp"

namespace pixkiln::filtering {

/// For u8, u16, f32 or f64.
runtime::Program start_pack_program(const runtime::Device& device, std::string_view kernel, Sample type);

/// A surface whose rows have room for whole packs.
graph::Surface allocate_packs(runtime::Device& device, const Shape& shape);

/// The grid on which FOR_EACH_PACK covers so many samples and rows.
runtime::Grid pack_grid(const runtime::Device& device, graph::Int2 size);

}  // namespace pixkiln::filtering
