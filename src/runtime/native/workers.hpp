#pragma once

#include <cstddef>
#include <functional>

namespace pixkiln::runtime::native {

/// How many cores this process may use.
int core_count();

/// Calls `work` with each number below `count`, on this thread and on those of its oneTBB arena that are
/// idle. So the pages of a batch get a core each, and a single page gets them all.
void share_out(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace pixkiln::runtime::native
