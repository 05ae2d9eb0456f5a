#include "base/cores.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <optional>

namespace pixkiln {
namespace {

std::atomic<std::uint64_t> uses_begun = 0;
std::atomic<std::uint64_t> uses_ended = 0;
// How many uses had begun when the forking thread found them all over and the workers gone.
thread_local std::optional<std::uint64_t> uses_when_quiet;
// Written only while the child has one thread.
bool alone = false;

// oneTBB survives a fork only if its workers have ended, after which both processes start new ones when they
// need them. They cannot end while another thread uses them.
void end_workers() {
  uses_when_quiet.reset();
  const std::uint64_t ended = uses_ended;
  if (alone || uses_begun != ended) return;
  if (ended > 0) {
    tbb::task_scheduler_handle workers{tbb::attach{}};
    if (!tbb::finalize(workers, std::nothrow)) return;
  }
  uses_when_quiet = ended;
}

// Another thread may have begun again since end_workers().
void decide_in_child() {
  alone = uses_when_quiet != uses_begun.load();
}

[[maybe_unused]] const int fork_handlers = pthread_atfork(end_workers, nullptr, decide_in_child);

}  // namespace

int core_count() {
  if (alone) return 1;
  const UsingCores using_cores;
  return tbb::info::default_concurrency();
}

bool works_alone() {
  return alone;
}

UsingCores::UsingCores() {
  ++uses_begun;
}

UsingCores::~UsingCores() {
  ++uses_ended;
}

void share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1 || alone) {
    for (std::size_t number = 0; number < count; ++number) work(number);
    return;
  }
  const UsingCores using_cores;
  // Isolated, since a thread that waits for its last strip must not start other work that waits for this. And
  // in a group of its own, since cancelling the caller's would leave an image half made.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner(), uncancelled);
  });
}

}  // namespace pixkiln
