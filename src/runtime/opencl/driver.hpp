#pragma once

#include <atomic>

#include "runtime/backend.hpp"
#include "runtime/card.hpp"
#include "runtime/opencl/kernel_store.hpp"
#include "runtime/opencl/memory.hpp"

namespace pixkiln::runtime::opencl {

/// The back end for an OpenCL device. All its kernels join one in-order queue, ours or the caller's.
class Driver : public Backend {
 public:
  Driver(const cl::Context& context, const cl::CommandQueue& queue, const DeviceInfo& device,
         const ContextOptions& options, const TestSettings& settings);

  [[nodiscard]] bool is_native() const override { return false; }
  [[nodiscard]] Limits limits() const override;
  void add_to(Statistics& statistics) const override;

  BufferPool& pool() override { return *pool_; }
  void zero(const Buffer& buffer, std::size_t bytes) override;
  void launch(const Program& program, Grid grid, const Arguments& arguments) override;
  void finish() override { queues_.finish(); }

  BufferPtr copy_to_device(std::span<const std::byte> bytes) override;
  BufferPtr hand_to_device(std::span<std::byte> bytes, const std::shared_ptr<void>& owner) override;
  SharedBytes share_with_device(std::span<const std::byte> bytes) override;
  std::unique_ptr<Sending> start_sending(std::size_t bytes) override;
  std::unique_ptr<Receiving> start_receiving(BufferPtr buffer, std::size_t offset,
                                             std::size_t bytes) override;

  Driver& driver() override { return *this; }
  BufferPtr to_driver(const BufferPtr& buffer) override { return buffer; }
  BufferPtr from_driver(BufferPtr buffer) override { return buffer; }

  [[nodiscard]] const Queues& queues() const { return queues_; }
  /// Throws DeviceError unless a small kernel can be built.
  void try_compiler() const { kernels_.try_compiler(); }

  /// For card.cpp: what its first look at the card found.
  std::mutex card_mutex;
  std::optional<CardAccess> card;

 private:
  class MappedSending;
  class PinnedSending;
  class Arrival;

  std::byte* map(const cl::CommandQueue& queue, const Buffer& buffer, cl_map_flags flags, std::size_t offset,
                 std::size_t bytes, cl::Event& done);
  /// The bytes must stay until `done`.
  void start_write(const Buffer& target, std::size_t offset, std::span<const std::byte> bytes,
                   cl::Event& done);
  void write_in_pieces(const Buffer& target, std::span<const std::byte> bytes);
  BufferPtr take_pinned(std::size_t bytes);

  cl::Device device_;
  bool shares_memory_;
  Queues queues_;
  KernelStore kernels_;
  std::shared_ptr<BufferPool> pool_;
  /// PoCL takes an unmap for any mapping at that address, even one that another thread has made and not
  /// yet queued, and then crashes. So the two calls never overlap.
  std::mutex mapping_mutex_;
  std::atomic<std::uint64_t> bytes_uploaded_ = 0;
  std::atomic<std::uint64_t> bytes_downloaded_ = 0;
};

}  // namespace pixkiln::runtime::opencl
