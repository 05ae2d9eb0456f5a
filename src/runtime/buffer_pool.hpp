#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "runtime/opencl.hpp"
#include "runtime/program.hpp"

namespace pixkiln::runtime {

enum class BufferUse {
  /// For kernels. Their queue runs in order, so such a buffer can be handed out again at once.
  compute,
  /// Filled through the upload queue, so handed out again only after the kernels that read it.
  upload,
  /// Pinned host memory. Its holder waits for its transfers before letting go.
  pinned,
};

struct Buffer {
  cl::Buffer memory;
  /// Without the slack that may be read after it.
  std::size_t capacity = 0;
  BufferUse use = BufferUse::compute;
  /// Where a pinned buffer is mapped, for all its life.
  std::byte* host = nullptr;
  /// Completes when an idle upload buffer may be written.
  cl::Event last_use{};
};

struct Queues {
  cl::Context context;
  cl::CommandQueue compute;
  cl::CommandQueue upload;
  cl::CommandQueue download;

  void finish() const {
    for (const auto* queue : {&upload, &compute, &download}) check(queue->finish(), "clFinish");
  }
};

/// Lends buffers and takes them back when their last holder lets go: a new one costs as much as a dozen
/// launches. It never keeps more idle than was once in use. Thread-safe.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  /// With `guarded`, buffers are poisoned when lent and checked past their end when they return.
  BufferPool(Queues queues, bool shares_memory, std::size_t max_buffer_bytes, bool guarded);
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  ~BufferPool();

  BufferPtr take(std::size_t bytes, BufferUse use);
  /// A buffer over memory from allocate_shareable(), which `owner` keeps alive.
  BufferPtr wrap(void* memory, std::size_t bytes, std::shared_ptr<void> owner) const;

  /// If the step throws, empties the pool and tries it once more. Drivers disagree on which call reports a
  /// lack of memory and with what code, so any failure counts. A step that fails must have queued nothing.
  template <typename Step>
  auto with_room(Step step) {
    try {
      return step();
    } catch (const std::exception&) {
      release_idle();
      // Queued work holds on to buffers too.
      queues_.finish();
      return step();
    }
  }
  void release_idle() noexcept;

  /// Throws DeviceError if no buffer can be that large.
  void check_fits(std::size_t bytes) const;

  [[nodiscard]] std::uint64_t buffers_created() const { return created_; }
  [[nodiscard]] std::uint64_t guard_violations() const { return guard_violations_; }

 private:
  std::unique_ptr<Buffer> reuse(std::size_t bytes, BufferUse use);
  std::unique_ptr<Buffer> make(std::size_t bytes, BufferUse use);
  void give_back(std::unique_ptr<Buffer> buffer, std::size_t bytes) noexcept;
  void keep_idle_at_most(std::size_t bytes) noexcept;
  void poison(const Buffer& buffer) const;
  [[nodiscard]] bool is_poison_from(const Buffer& buffer, std::size_t offset) const;

  Queues queues_;
  bool shares_memory_;
  std::size_t max_buffer_bytes_;
  bool guarded_;
  std::atomic<std::uint64_t> created_ = 0;
  std::atomic<std::uint64_t> guard_violations_ = 0;

  std::mutex mutex_;
  std::list<std::unique_ptr<Buffer>> idle_;  // The most recently returned first.
  std::size_t idle_bytes_ = 0;
  std::size_t lent_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace pixkiln::runtime
