// What a kind of device must do. There are two: opencl/ drives any OpenCL device, and native/ runs the same
// kernels, compiled ahead of time, on the CPU.
#pragma once

#include <span>

#include "pixkiln/context.hpp"
#include "pixkiln/error.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/program.hpp"

namespace pixkiln::runtime {

namespace opencl {
class Driver;
}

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
  /// A limit that shows only once a kernel is built, as when it needs many registers. 0 for none.
  int max_kernel_group_size = 0;
  /// False makes the native back end run every chain step by step.
  bool precompiled_chains = true;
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

/// Thrown by a launch that queued nothing, because its kernel allows smaller groups than the device does.
class GroupTooLarge : public DeviceError {
 public:
  GroupTooLarge(const std::string& message, int its_limit) : DeviceError(message), limit(its_limit) {}

  int limit;
};

/// Thrown by the native back end for the caller's own OpenCL code.
class NoDriver : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct SharedBytes {
  BufferPtr buffer;
  std::size_t offset = 0;
};

/// The back end's half of a Sender.
struct Sending {
  virtual ~Sending() = default;
  virtual std::span<std::byte> host() = 0;
  virtual BufferPtr send() = 0;
};

/// The back end's half of a Receiver.
struct Receiving {
  virtual ~Receiving() = default;
  virtual const std::byte* host() = 0;
};

/// Device and transfers.hpp describe the functions of the same names. Thread-safe.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual bool is_native() const = 0;
  [[nodiscard]] virtual Limits limits() const = 0;
  virtual void add_to(Statistics& statistics) const = 0;

  virtual BufferPool& pool() = 0;
  virtual void zero(const Buffer& buffer, std::size_t bytes) = 0;
  virtual void launch(const Program& program, Grid grid, const Arguments& arguments) = 0;
  virtual void finish() = 0;

  virtual BufferPtr copy_to_device(std::span<const std::byte> bytes) = 0;
  virtual BufferPtr hand_to_device(std::span<std::byte> bytes, const std::shared_ptr<void>& owner) = 0;
  virtual SharedBytes share_with_device(std::span<const std::byte> bytes) = 0;
  virtual std::unique_ptr<Sending> start_sending(std::size_t bytes) = 0;
  virtual std::unique_ptr<Receiving> start_receiving(BufferPtr buffer, std::size_t offset,
                                                     std::size_t bytes) = 0;

  /// The driver that runs the caller's own OpenCL code: this back end, or one that is opened beside it.
  virtual opencl::Driver& driver() = 0;
  /// The same memory as one of that driver's buffers, and the other way round.
  virtual BufferPtr to_driver(const BufferPtr& buffer) = 0;
  virtual BufferPtr from_driver(BufferPtr buffer) = 0;
};

struct OpenedDevice {
  DeviceChoice choice;
  std::unique_ptr<Backend> backend;
  /// Why the default GPU was passed over, or empty.
  std::string fallback{};
};

/// Chooses and opens. Only a GPU that nobody asked for gives way to the CPU if it does not work.
OpenedDevice open_device(const ContextOptions& options, const TestSettings& settings);

}  // namespace pixkiln::runtime
