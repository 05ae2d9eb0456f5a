// The runtime as the rest of the library sees it: buffers and launches, and no OpenCL header.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "runtime/backend.hpp"

namespace pixkiln::runtime {

/// While one lives, its thread's launches are only reported, and what it fetches from a device is zeros.
class Rehearsal {
 public:
  explicit Rehearsal(std::function<void(const Launch&)> report);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

  /// This thread's, or null.
  static const Rehearsal* current();
  void report(const Launch& launch) const { report_(launch); }

 private:
  std::function<void(const Launch&)> report_;
};

/// Calls `launches`. If one of their kernels turns out to allow only smaller groups than the device does,
/// calls it again, with that size in every device's limits().
void in_fitting_groups(const std::function<void()>& launches);

/// What a Context refers to. Work runs in the order in which it was started. Thread-safe.
class Device {
 public:
  explicit Device(const ContextOptions& options, const TestSettings& settings = {});
  Device(OpenedDevice opened, const ContextOptions& options, const TestSettings& settings = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() = default;

  /// The native device's index is only known to listed_choice(), which must ask the drivers for theirs.
  [[nodiscard]] const DeviceChoice& choice() const { return choice_; }
  [[nodiscard]] const DeviceChoice& listed_choice();
  [[nodiscard]] const std::string& fallback() const { return fallback_; }
  [[nodiscard]] bool is_native() const { return is_native_; }
  [[nodiscard]] Schedule schedule() const { return schedule_; }
  [[nodiscard]] Limits limits() const;
  [[nodiscard]] bool fuses() const { return fuses_; }
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::uint64_t guard_violations() const { return backend_->pool().guard_violations(); }
  /// Throws DeviceError in a forked child, unless the device is native.
  void check_process() const;

  /// Its content is undefined.
  BufferPtr allocate(std::size_t bytes) { return backend_->pool().take(bytes, BufferUse::compute); }
  /// Sets the first `bytes`, a multiple of 4, to zero.
  void zero(const BufferPtr& buffer, std::size_t bytes) { backend_->zero(*buffer, bytes); }
  /// The native back end returns when the kernel is done, and a driver when it is queued.
  void launch(const Program& program, Grid grid, const Arguments& arguments);
  void finish() { backend_->finish(); }
  /// Frees the buffers that are kept only to save time.
  void release_spares();

  /// The result of `make`, kept for later calls with this key: for tables that every frame needs.
  template <typename T, typename Make>
  std::shared_ptr<const T> remember(const std::string& key, Make make) {
    return std::static_pointer_cast<const T>(remembered(key, [&] { return std::make_shared<T>(make()); }));
  }

  /// Guards the image graphs of this device. Nothing is compiled or launched under it.
  std::mutex& graph_mutex() { return graph_mutex_; }
  /// For this folder only.
  Backend& backend() { return *backend_; }

 private:
  std::shared_ptr<const void> remembered(const std::string& key,
                                         const std::function<std::shared_ptr<const void>()>& make);

  DeviceChoice choice_;
  std::string fallback_;
  std::unique_ptr<Backend> backend_;
  bool is_native_;
  Schedule schedule_;
  Limits limits_;
  bool fuses_;
  std::function<void(const Launch&)> on_launch_;
  std::once_flag listing_;
  DeviceChoice listed_choice_;
  ForkSafeMutex graph_mutex_;
  ForkSafeMutex memory_mutex_;
  std::unordered_map<std::string, std::shared_ptr<const void>> memory_;
};

using DevicePtr = std::shared_ptr<Device>;

}  // namespace pixkiln::runtime
