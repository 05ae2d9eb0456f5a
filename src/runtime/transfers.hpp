// Bytes to the device and back. A discrete GPU copies on queues of their own, beside its kernels; a
// device that shares the host's memory copies nothing.
#pragma once

#include <memory>
#include <span>

#include "runtime/device.hpp"

namespace pixkiln::runtime {

/// A buffer with a copy of `bytes`.
inline BufferPtr copy_to_device(Device& device, std::span<const std::byte> bytes) {
  return device.backend().copy_to_device(bytes);
}

/// A buffer with the content of memory from allocate_shareable(), which no one writes any more.
/// `owner` is kept for as long as the memory is needed.
inline BufferPtr hand_to_device(Device& device, std::span<std::byte> bytes,
                                const std::shared_ptr<void>& owner) {
  return device.backend().hand_to_device(bytes, owner);
}

/// A buffer over someone else's memory, to read, with no slack after it. Null if the bytes must be copied.
inline SharedBytes share_with_device(Device& device, std::span<const std::byte> bytes) {
  return device.backend().share_with_device(bytes);
}

/// Host memory to fill and send, again and again. For one thread at a time.
class Sender {
 public:
  Sender(DevicePtr device, std::size_t bytes)
      : device_(std::move(device)), sending_(device_->backend().start_sending(bytes)) {}

  /// Waits until the memory may be written. After a send() its address and content are new.
  std::span<std::byte> host() { return sending_->host(); }
  /// Returns at once; later launches wait for the bytes.
  BufferPtr send() { return sending_->send(); }

 private:
  DevicePtr device_;
  std::unique_ptr<Sending> sending_;
};

/// Part of a buffer on its way to the host, as the launches so far leave it. Thread-safe.
class Receiver {
 public:
  Receiver(DevicePtr device, BufferPtr buffer, std::size_t offset, std::size_t bytes)
      : device_(std::move(device)),
        receiving_(device_->backend().start_receiving(std::move(buffer), offset, bytes)) {}

  /// Waits for the bytes.
  [[nodiscard]] const std::byte* host() const { return receiving_->host(); }

 private:
  DevicePtr device_;
  std::unique_ptr<Receiving> receiving_;
};

/// The first `count` values of a buffer. Waits for them. For tasks, since it can be rehearsed.
template <typename T>
std::vector<T> fetch(Device& device, const BufferPtr& buffer, std::size_t count) {
  if (Rehearsal::current() != nullptr) return std::vector<T>(count);
  const auto receiving = device.backend().start_receiving(buffer, 0, count * sizeof(T));
  const auto* values = reinterpret_cast<const T*>(receiving->host());
  return {values, values + count};
}

}  // namespace pixkiln::runtime
