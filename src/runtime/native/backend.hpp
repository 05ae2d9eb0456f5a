// The back end that needs no driver: the kernels' CPU schedule, compiled when pixkiln was built.
#pragma once

#include <atomic>

#include "runtime/backend.hpp"
#include "runtime/native/chain.hpp"

namespace pixkiln::runtime::native {

/// False in a build without Clang.
bool was_built();

/// The platform whose one device has this index.
PlatformInfo describe(int index);

/// A launch returns when it is done, so there is never anything to wait for.
class Processor : public Backend {
 public:
  Processor(const DeviceInfo& device, const ContextOptions& options, const TestSettings& settings);

  [[nodiscard]] bool is_native() const override { return true; }
  [[nodiscard]] Limits limits() const override;
  void add_to(Statistics& statistics) const override;

  BufferPool& pool() override { return *pool_; }
  void zero(const Buffer& buffer, std::size_t bytes) override;
  void launch(const Program& program, Grid grid, const Arguments& arguments) override;
  void finish() override;

  BufferPtr copy_to_device(std::span<const std::byte> bytes) override;
  BufferPtr hand_to_device(std::span<std::byte> bytes, const std::shared_ptr<void>& owner) override;
  SharedBytes share_with_device(std::span<const std::byte> bytes) override;
  std::unique_ptr<Sending> start_sending(std::size_t bytes) override;
  std::unique_ptr<Receiving> start_receiving(BufferPtr buffer, std::size_t offset,
                                             std::size_t bytes) override;

  opencl::Driver& driver() override { return opened_driver().driver(); }
  BufferPtr to_driver(const BufferPtr& buffer) override;
  BufferPtr from_driver(BufferPtr buffer) override;

 private:
  /// Keeps the caller's `cl_mem` mapped for the time of a launch.
  using Mappings = std::vector<std::unique_ptr<Receiving>>;

  std::vector<Argument> lay_out(std::span<const Arguments::Argument> arguments, Mappings& mappings);
  void run_chain(const Chain& chain, std::size_t strips);
  void launch_unfused(const Program& program, Grid grid, const Arguments& arguments);

  Backend& opened_driver();
  void launch_on_driver(const Program& program, Grid grid, const Arguments& arguments);

  InstructionSet instructions_;
  bool precompiled_chains_;
  bool disk_cache_;
  std::shared_ptr<BufferPool> pool_;
  std::atomic<std::uint64_t> launches_ = 0;
  /// Guards the opening of the driver, and the buffers' twins.
  std::mutex driver_mutex_;
  std::unique_ptr<Backend> driver_;
  std::atomic<bool> has_driver_ = false;
};

}  // namespace pixkiln::runtime::native
