#include "runtime/fork.hpp"

#include <pthread.h>

#include <mutex>

#include "pixkiln/error.hpp"

namespace pixkiln::runtime {
namespace {

// Written only while the child has one thread.
bool is_forked_child = false;

}  // namespace

void watch_for_forks() {
  static std::once_flag once;
  std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; }); });
}

void refuse_forked_child() {
  if (!is_forked_child) return;
  throw DeviceError(
      "this process was forked after OpenCL was started, which no driver survives. Fork before using "
      "pixkiln, or "
      "start new processes, as multiprocessing.get_context(\"spawn\") does in Python");
}

}  // namespace pixkiln::runtime
