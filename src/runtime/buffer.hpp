#pragma once

#include <cstddef>
#include <memory>

namespace pixkiln::runtime {

enum class BufferUse {
  /// For kernels. They run in order, so such a buffer can be lent again at once.
  compute,
  /// Filled through an upload queue, so lent again only after the kernels that read it.
  upload,
  /// Pinned host memory. Its holder waits for its transfers before letting go.
  pinned,
};

/// Memory that a device's kernels can reach. Each back end derives its own kind.
struct Buffer {
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  /// Without the slack that may be read after it.
  std::size_t capacity = 0;
  BufferUse use = BufferUse::compute;
  /// It is the caller's, who may change or free it once the work on it is done.
  bool borrowed = false;
};

using BufferPtr = std::shared_ptr<Buffer>;

}  // namespace pixkiln::runtime
