// A driver's buffers.
#pragma once

#include "runtime/buffer_pool.hpp"
#include "runtime/opencl/bindings.hpp"

namespace pixkiln::runtime::opencl {

struct Queues {
  /// On Intel's CPU runtime a queue does not keep its context alive.
  cl::Context context;
  cl::CommandQueue compute;
  cl::CommandQueue upload;
  cl::CommandQueue download;

  void finish() const {
    for (const auto* queue : {&upload, &compute, &download}) check(queue->finish(), "clFinish");
  }
};

struct DriverBuffer : Buffer {
  explicit DriverBuffer(cl::Buffer its_memory) : memory(std::move(its_memory)) {}
  ~DriverBuffer() override;

  cl::Buffer memory;
  /// Where a pinned buffer is mapped, for all its life, and the queue on which that ends.
  std::byte* host = nullptr;
  cl::CommandQueue unmapping_queue;
  /// Completes when an idle upload buffer may be written.
  cl::Event last_use;
};

inline const DriverBuffer& as_drivers(const Buffer& buffer) {
  return static_cast<const DriverBuffer&>(buffer);
}

/// A buffer that uses `bytes` of host memory where they are. `owner` is kept until the driver is done with
/// them. OpenCL leaves it undefined what two such buffers on the same bytes do, so the result is null if any
/// of them is in one already.
std::unique_ptr<DriverBuffer> over_host_memory(const cl::Context& context, cl_mem_flags access, void* memory,
                                               std::size_t bytes, std::shared_ptr<void> owner);

class DriverPool : public BufferPool {
 public:
  DriverPool(Queues queues, bool shares_memory, std::size_t max_buffer_bytes, bool guarded)
      : BufferPool(max_buffer_bytes, guarded), queues_(std::move(queues)), shares_memory_(shares_memory) {}
  ~DriverPool() override;

 private:
  std::unique_ptr<Buffer> make(std::size_t bytes, BufferUse use) override;
  bool retire(Buffer& buffer) noexcept override;
  [[nodiscard]] bool is_free(const Buffer& buffer) const override;
  void wait_for_users() override { queues_.finish(); }
  void poison(const Buffer& buffer) const override;
  [[nodiscard]] bool is_poison_from(const Buffer& buffer, std::size_t offset) const override;

  [[nodiscard]] std::unique_ptr<DriverBuffer> make_pinned(std::size_t size) const;

  Queues queues_;
  bool shares_memory_;
};

}  // namespace pixkiln::runtime::opencl
