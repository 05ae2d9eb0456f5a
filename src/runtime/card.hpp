// Memory on an NVIDIA card that both OpenCL and CUDA can reach. The two take turns, each after a full wait
// for the other.
#pragma once

#include "runtime/device.hpp"

namespace pixkiln::runtime {

/// Rows of bytes in a buffer.
struct BufferRows {
  std::size_t offset = 0;
  std::size_t stride = 0;
  std::size_t bytes = 0;
  std::size_t count = 1;
};

/// Thread-safe.
class Card {
 public:
  virtual ~Card() = default;
  /// As CUDA counts.
  [[nodiscard]] virtual int number() const = 0;
  /// A buffer for the device's kernels too. Waits until neither side has work queued, since that may use it
  /// still.
  virtual BufferPtr take(std::size_t bytes) = 0;
  /// Of a buffer from take(), for CUDA.
  [[nodiscard]] virtual void* address_of(const Buffer& shared) const = 0;
  /// Queues a copy among the device's kernels, which leaves out the gaps between the rows.
  virtual void pack(const Buffer& from, const BufferRows& rows, const Buffer& to, std::size_t offset) = 0;
  /// Between CUDA's addresses and the host's, after all that CUDA has queued. It is complete on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void release_idle() = 0;
};

struct CardAccess {
  /// Null if memory cannot be shared.
  std::shared_ptr<Card> card{};
  /// Why not, if the device is NVIDIA's.
  std::string obstacle{};
};

/// Opened by the first call.
CardAccess card_of(Device& device);
/// Opens nothing.
void release_card_memory(Device& device);

}  // namespace pixkiln::runtime
