// Sharing work among the cores, through oneTBB. In a child that was forked while another thread used oneTBB,
// any call to it may crash or hang. So all its uses begin here, and that child does its work on one thread.
#pragma once

#include <cstddef>
#include <functional>

namespace pixkiln {

/// How many cores this process may use.
int core_count();

/// Whether this is a child that must not call oneTBB.
bool works_alone();

/// Lives for as long as a thread is within oneTBB, so that fork() can tell.
class UsingCores {
 public:
  UsingCores();
  UsingCores(const UsingCores&) = delete;
  UsingCores& operator=(const UsingCores&) = delete;
  ~UsingCores();
};

/// Calls `work` with each number below `count`, on this thread and on those of its oneTBB arena that are
/// idle. So the pages of a batch get a core each, and a single page gets them all.
void share_out(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace pixkiln
