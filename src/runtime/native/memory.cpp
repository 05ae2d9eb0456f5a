#include "runtime/native/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/layout.hpp"

namespace pixkiln::runtime::native {

std::unique_ptr<Buffer> HostPool::make(std::size_t bytes, BufferUse /*use*/) {
  std::byte* memory = allocate_shareable(bytes);
  return std::make_unique<HostBuffer>(memory, std::shared_ptr<void>(memory, std::free));
}

// The caller's queue may still read a buffer that was exposed. The twin keeps that memory for as long.
bool HostPool::retire(Buffer& buffer) noexcept {
  return !as_hosts(buffer).twin;
}

void HostPool::poison(const Buffer& buffer) const {
  std::memset(as_hosts(buffer).bytes, poison_byte, shareable_size(buffer.capacity));
}

bool HostPool::is_poison_from(const Buffer& buffer, std::size_t offset) const {
  return std::ranges::all_of(std::span(as_hosts(buffer).bytes + offset, read_slack),
                             [](std::byte byte) { return byte == std::byte{poison_byte}; });
}

}  // namespace pixkiln::runtime::native
