#include "runtime/fork.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "pixkiln/error.hpp"

namespace pixkiln::runtime {
namespace {

std::atomic<bool> opencl_started = false;
// These two are written only while the child has one thread.
bool opencl_lost = false;
int generation = 1;

struct ForkSafeMutexes {
  std::mutex mutex;
  std::vector<ForkSafeMutex*> all;
};

ForkSafeMutexes& fork_safe_mutexes();

// Threads take some of them while they hold others, so it is all or none.
bool try_locking_all(ForkSafeMutexes& mutexes) {
  const auto busy = std::ranges::find_if(mutexes.all, [](ForkSafeMutex* each) { return !each->try_lock(); });
  if (busy == mutexes.all.end()) return true;
  std::for_each(mutexes.all.begin(), busy, [](ForkSafeMutex* each) { each->unlock(); });
  return false;
}

void before_fork() {
  for (ForkSafeMutexes& mutexes = fork_safe_mutexes();; std::this_thread::yield()) {
    mutexes.mutex.lock();
    if (try_locking_all(mutexes)) return;
    mutexes.mutex.unlock();
  }
}

void after_fork() {
  for (ForkSafeMutex* each : fork_safe_mutexes().all) each->unlock();
  fork_safe_mutexes().mutex.unlock();
}

void after_fork_in_child() {
  after_fork();
  opencl_lost = opencl_started;
  ++generation;
}

ForkSafeMutexes& fork_safe_mutexes() {
  // Never destroyed, since the standard context is not either.
  static auto* const mutexes = [] {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    return new ForkSafeMutexes;
  }();
  return *mutexes;
}

}  // namespace

ForkSafeMutex::ForkSafeMutex() {
  const std::scoped_lock lock(fork_safe_mutexes().mutex);
  fork_safe_mutexes().all.push_back(this);
}

ForkSafeMutex::~ForkSafeMutex() {
  const std::scoped_lock lock(fork_safe_mutexes().mutex);
  std::erase(fork_safe_mutexes().all, this);
}

int process_generation() {
  return generation;
}

void note_opencl_started() {
  fork_safe_mutexes();
  opencl_started = true;
}

void note_no_driver() {
  opencl_started = false;
}

bool has_lost_opencl() {
  return opencl_lost;
}

void refuse_forked_child() {
  if (!opencl_lost) return;
  throw DeviceError(
      "this process was forked after OpenCL was started, which no driver survives. Use the device 'native', "
      "fork before using pixkiln, or start new processes, as multiprocessing.get_context(\"spawn\") does in "
      "Python");
}

}  // namespace pixkiln::runtime
