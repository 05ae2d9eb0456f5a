// The native back end's buffers.
#pragma once

#include "runtime/backend.hpp"

namespace pixkiln::runtime::native {

struct HostBuffer : Buffer {
  HostBuffer(std::byte* its_bytes, std::shared_ptr<void> its_owner)
      : bytes(its_bytes), owner(std::move(its_owner)) {}

  /// Null for the caller's `cl_mem`, which is mapped each time that it is read.
  std::byte* bytes;
  std::shared_ptr<void> owner;
  /// The same memory as a buffer of the driver beside the back end, once the caller's own code has needed
  /// that.
  BufferPtr twin;
};

inline HostBuffer& as_hosts(Buffer& buffer) {
  return static_cast<HostBuffer&>(buffer);
}

inline const HostBuffer& as_hosts(const Buffer& buffer) {
  return static_cast<const HostBuffer&>(buffer);
}

class HostPool : public BufferPool {
 public:
  using BufferPool::BufferPool;

 private:
  std::unique_ptr<Buffer> make(std::size_t bytes, BufferUse use) override;
  bool retire(Buffer& buffer) noexcept override;
  [[nodiscard]] bool is_free(const Buffer& /*buffer*/) const override { return true; }
  void wait_for_users() override {}
  void poison(const Buffer& buffer) const override;
  [[nodiscard]] bool is_poison_from(const Buffer& buffer, std::size_t offset) const override;
};

}  // namespace pixkiln::runtime::native
