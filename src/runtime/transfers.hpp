// Bytes to the device and back. A discrete GPU copies on queues of their own, beside its kernels; a
// device that shares the host's memory copies nothing.
#pragma once

#include <memory>
#include <span>

#include "runtime/device.hpp"

namespace pixkiln::runtime {

/// A buffer with a copy of `bytes`.
BufferPtr copy_to_device(Device& device, std::span<const std::byte> bytes);

/// A buffer with the content of memory from allocate_shareable(), which no one writes any more.
/// `owner` is kept for as long as the memory is needed.
BufferPtr hand_to_device(Device& device, std::span<std::byte> bytes, const std::shared_ptr<void>& owner);

struct SharedBytes {
  BufferPtr buffer;
  std::size_t offset = 0;
};

/// A buffer over someone else's memory, to read, with no slack after it. Null unless memory is shared.
SharedBytes share_with_device(Device& device, std::span<const std::byte> bytes);

/// Host memory to fill and send, again and again. For one thread at a time.
class Sender {
 public:
  Sender(DevicePtr device, std::size_t bytes);
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender();

  /// Waits until the memory may be written. After a send() its address and content are new.
  std::span<std::byte> host();
  /// Returns at once; later launches wait for the bytes.
  BufferPtr send();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Part of a buffer on its way to the host, as the launches so far leave it. Thread-safe.
class Receiver {
 public:
  Receiver(DevicePtr device, BufferPtr buffer, std::size_t offset, std::size_t bytes);
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;
  ~Receiver();

  /// Waits for the bytes.
  [[nodiscard]] const std::byte* host() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pixkiln::runtime
