// A fused group as the native back end runs it where no kernel was precompiled for just these steps.
#pragma once

#include "graph/fusion.hpp"
#include "runtime/native/chain.hpp"

namespace pixkiln::graph {

/// `emitted` is the number of channels that come from a kernel's emit(), if there is one.
runtime::native::Chain chain_of(const FusedGroup& group, const Surface& target, int emitted = 0);

/// For a group that wants_table().
runtime::native::Chain chain_through_table(const FusedGroup& group, const Surface& target);

}  // namespace pixkiln::graph
