// The runtime as the rest of the library sees it: buffers and launches, and no OpenCL header.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "pixkiln/context.hpp"
#include "runtime/program.hpp"

namespace pixkiln::runtime {

/// Lets tests take, on any device, the paths that only some devices take.
struct TestSettings {
  /// Copy through pinned memory, as for a discrete GPU.
  bool separate_memory = false;
  /// See BufferPool.
  bool guard_buffers = false;
  bool fusion = true;
  bool hide_doubles = false;
  /// 0 for the device's own limit.
  int max_group_size = 0;
};

struct Limits {
  /// The size of every group in the GPU schedule.
  int group_size = 1;
  std::size_t local_bytes = 0;
  std::size_t argument_bytes = 0;
  /// f32 quotients and square roots are correctly rounded.
  bool correct_division = false;
  /// Inline PTX may use dp2a.
  bool nvidia_dot_product = false;
};

struct DeviceState;
struct Opened;

/// While one lives, its thread's launches are only reported.
class Rehearsal {
 public:
  explicit Rehearsal(std::function<void(const Launch&)> report);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

 private:
  std::function<void(const Launch&)> report_;
};

/// What a Context refers to. All work joins one in-order queue. Thread-safe.
class Device {
 public:
  explicit Device(const ContextOptions& options, const TestSettings& settings = {});
  Device(const Opened& opened, const ContextOptions& options, const TestSettings& settings = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceChoice& choice() const { return choice_; }
  [[nodiscard]] Schedule schedule() const { return schedule_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] bool fuses() const { return fuses_; }
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::uint64_t guard_violations() const;

  /// Its content is undefined.
  BufferPtr allocate(std::size_t bytes);
  /// Sets the first `bytes`, a multiple of 4, to zero.
  void zero(const BufferPtr& buffer, std::size_t bytes);
  void launch(const Program& program, Grid grid, const Arguments& arguments);
  void finish();
  /// Gives the driver back the buffers that are kept only to save time.
  void release_spares();

  /// The result of `make`, kept for later calls with this key: for tables that every frame needs.
  template <typename T, typename Make>
  std::shared_ptr<const T> remember(const std::string& key, Make make) {
    return std::static_pointer_cast<const T>(remembered(key, [&] { return std::make_shared<T>(make()); }));
  }

  /// Guards the image graphs of this device.
  std::mutex& graph_mutex() { return graph_mutex_; }
  /// For this folder only.
  DeviceState& state() { return *state_; }

 private:
  std::shared_ptr<const void> remembered(const std::string& key,
                                         const std::function<std::shared_ptr<const void>()>& make);

  DeviceChoice choice_;
  Schedule schedule_;
  Limits limits_;
  bool fuses_;
  std::function<void(const Launch&)> on_launch_;
  std::unique_ptr<DeviceState> state_;
  std::mutex graph_mutex_;
  std::mutex memory_mutex_;
  std::unordered_map<std::string, std::shared_ptr<const void>> memory_;
};

using DevicePtr = std::shared_ptr<Device>;

}  // namespace pixkiln::runtime
