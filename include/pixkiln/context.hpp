#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <string>

#include "pixkiln/devices.hpp"

namespace pixkiln::runtime {
class Device;
}

#pragma GCC visibility push(default)
namespace pixkiln {

/// How kernels divide their work. It changes speed and never results. Either runs on any OpenCL device. The
/// native one has only `cpu`, so a context that asks for `gpu` prefers a driver.
enum class Schedule {
  automatic,
  /// Many small work-items, tiles and local memory.
  gpu,
  /// A few strips of rows, wide vectors and no barriers.
  cpu,
};

struct Launch {
  /// One line: the kernel and, where it has any, the operations fused into it and their result.
  std::string summary;
  /// The whole program. Valid during the call that is given this.
  std::function<std::string()> source;
};

struct ContextOptions {
  /// As for choose_device().
  std::string device{};
  Schedule schedule = Schedule::automatic;
  /// Keep compiled kernels in `PIXKILN_CACHE_DIR`, else `$XDG_CACHE_HOME/pixkiln`, else `~/.cache/pixkiln`.
  /// `PIXKILN_CACHE_MIB` limits their size.
  bool disk_cache = true;
  /// Told of each launch, on the thread that makes it. It must not use the context.
  std::function<void(const Launch&)> on_launch{};
};

/// Totals since a context was opened.
struct Statistics {
  std::uint64_t launches = 0;
  std::uint64_t programs_compiled = 0;
  std::uint64_t programs_loaded = 0;
  /// Spent compiling programs and loading them from the disk cache.
  double program_seconds = 0;
  std::uint64_t buffers_created = 0;
  /// Copied to and from the device. Both stay 0 where it shares the host's memory.
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
};

/// An open device with its queues, programs and buffers. Copies refer to the same device, which stays
/// open while any of them or any of its images lives. Thread-safe. The native device goes on working in a
/// forked child. A driver's does not: if the parent had listed or opened any, their use throws DeviceError.
class Context {
 public:
  explicit Context(const ContextOptions& options);
  /// For the library's own use.
  explicit Context(std::shared_ptr<runtime::Device> device);

  /// Returns at once, so that files can be decoded while the driver starts. The first call that needs
  /// the device waits for it, and throws if it could not be opened.
  static Context open_in_background(const ContextOptions& options);

  /// The context of calls that name none. Opened with default options on first use, and never closed.
  static const Context& standard();

  [[nodiscard]] const DeviceChoice& choice() const;
  [[nodiscard]] const DeviceInfo& device() const { return choice().device; }
  /// Empty, unless the default GPU could not be opened, cannot compile, or was lost in a fork. Then the
  /// context is on the CPU, and this says why. Jobs give it as a notice.
  [[nodiscard]] const std::string& fallback() const;
  [[nodiscard]] Schedule schedule() const;
  [[nodiscard]] Statistics statistics() const;

  /// Waits for all work that has been started.
  void finish() const;
  /// Waits likewise, and then frees the buffers that are kept to be used again. Images keep theirs.
  void release_memory() const;

  /// For the library's own use.
  [[nodiscard]] const std::shared_ptr<runtime::Device>& runtime() const;

 private:
  using PendingDevice = std::shared_future<std::shared_ptr<runtime::Device>>;
  explicit Context(PendingDevice device) : device_(std::move(device)) {}

  PendingDevice device_;
};

}  // namespace pixkiln
#pragma GCC visibility pop
