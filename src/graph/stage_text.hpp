// The keys and the OpenCL text of a chain's stages. Each text defines ENTRY, with the macros of
// precompile/calls.cl. The caller fills in their values and arguments.
#pragma once

#include "graph/step_text.hpp"
#include "runtime/native/chain.hpp"

namespace pixkiln::graph {

/// Takes the surface, and the width before which its rows may be read.
runtime::native::Stage load_stage(const Shape& shape);

/// Takes the step's tables, then its first channel if it knows its place, then its scalars.
runtime::native::Stage step_stage(const Member& member, StepChannels channels);

/// Two steps on one channel, of which `second` alone reads `first`. Takes the operands and scalars of each in
/// turn, but for the value between them.
runtime::native::Stage pair_stage(const Member& first, const Member& second);

/// Takes the surface and its width.
runtime::native::Stage store_stage(const Surface& target);

/// Takes the place of a Sink's text, and hands spans of this type and channels to a chain.
std::string collector_source(const Shape& emitted);

}  // namespace pixkiln::graph
