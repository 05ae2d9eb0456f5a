#pragma once

#include <atomic>

#include "runtime/buffer_pool.hpp"
#include "runtime/device.hpp"
#include "runtime/kernel_store.hpp"

namespace pixkiln::runtime {

/// A device with the queue for its kernels, ours or the caller's.
struct Opened {
  DeviceChoice choice;
  /// On Intel's CPU runtime a queue does not keep its context alive.
  cl::Context context;
  cl::CommandQueue queue;
};

/// The OpenCL objects behind a Device.
struct DeviceState {
  DeviceState(const Opened& opened, const ContextOptions& options, const TestSettings& settings);

  bool shares_memory;
  Queues queues;
  KernelStore kernels;
  std::shared_ptr<BufferPool> pool;
  /// PoCL takes an unmap for any mapping at that address, even one that another thread has made and not
  /// yet queued, and then crashes. So the two calls never overlap.
  std::mutex mapping_mutex;
  std::atomic<std::uint64_t> bytes_uploaded = 0;
  std::atomic<std::uint64_t> bytes_downloaded = 0;
};

}  // namespace pixkiln::runtime
