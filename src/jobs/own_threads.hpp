#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <deque>
#include <thread>

#include "base/cores.hpp"

namespace pixkiln::jobs {

/// Runs oneTBB's algorithms in `work` on threads of the job's own. Intel's CPU runtime runs its kernels on
/// oneTBB's shared workers, so tasks that wait there for the device can leave it none, and hang.
template <typename Work>
auto on_own_threads(const Work& work) {
  struct Helper {
    tbb::task_group idle;
    std::jthread thread;
    // Never run. While it lives, the thread waits for it and takes the arena's tasks meanwhile.
    tbb::task_handle unfinished = idle.defer([] {});

    explicit Helper(tbb::task_arena& arena) {
      thread = std::jthread([this, &arena] { arena.execute([this] { idle.wait(); }); });
    }
  };
  if (works_alone()) return work();
  const UsingCores using_cores;
  const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int threads = std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(allowed));
  tbb::task_arena arena(threads, threads);
  std::deque<Helper> helpers;
  while (std::ssize(helpers) + 1 < threads) helpers.emplace_back(arena);
  return arena.execute(work);
}

}  // namespace pixkiln::jobs
