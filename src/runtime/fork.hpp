// What a child of fork() may still use. The native back end goes on working there. A driver's threads and
// locks do not survive, so any call to it would hang.
#pragma once

#include <mutex>

namespace pixkiln::runtime {

/// fork() waits until no other thread holds it, so the child finds it open and what it guards whole.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();
  ForkSafeMutex(const ForkSafeMutex&) = delete;
  ForkSafeMutex& operator=(const ForkSafeMutex&) = delete;
  ~ForkSafeMutex();
};

/// 1 at first, and one more in each child. It tells work that a thread of the parent had begun from our own.
int process_generation();

/// Call before the first use of OpenCL.
void note_opencl_started();
/// Takes that back, since the loader found nothing to start.
void note_no_driver();
/// Whether this is a child that was forked after a driver was started.
bool has_lost_opencl();
/// Throws DeviceError if so.
void refuse_forked_child();

}  // namespace pixkiln::runtime
