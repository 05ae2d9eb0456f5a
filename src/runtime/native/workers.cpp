#include "runtime/native/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

namespace pixkiln::runtime::native {
namespace {

// Both are written only around fork(), and the second while the child has one thread.
thread_local bool workers_ended = false;
bool works_alone = false;

// oneTBB survives a fork only if its workers have ended, after which both processes start new ones when they
// need them. They cannot end while another thread uses them, and then the child does without.
void end_workers_before_forks() {
  const auto end_workers = [] {
    if (works_alone) return;
    tbb::task_scheduler_handle workers{tbb::attach{}};
    workers_ended = tbb::finalize(workers, std::nothrow);
  };
  [[maybe_unused]] static const int once =
      pthread_atfork(end_workers, nullptr, [] { works_alone = works_alone || !workers_ended; });
}

}  // namespace

int core_count() {
  end_workers_before_forks();
  return tbb::info::default_concurrency();
}

void share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1 || works_alone) {
    for (std::size_t number = 0; number < count; ++number) work(number);
    return;
  }
  // Isolated, since a thread that waits for its last strip must not start other work that waits for this. And
  // in a group of its own, since cancelling the caller's would leave an image half made.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner(), uncancelled);
  });
}

}  // namespace pixkiln::runtime::native
