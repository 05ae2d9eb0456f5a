#pragma once

#include <atomic>
#include <cstdint>
#include <list>

#include "runtime/buffer.hpp"
#include "runtime/fork.hpp"

namespace pixkiln::runtime {

/// Lends buffers and takes them back when their last holder lets go: a new one costs as much as a dozen
/// launches. It never keeps more idle than was once in use. Each back end says how its buffers are made.
/// Thread-safe.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  /// With `guarded`, buffers are poisoned when lent and checked past their end when they return.
  BufferPool(std::size_t max_buffer_bytes, bool guarded)
      : max_buffer_bytes_(max_buffer_bytes), guarded_(guarded) {}
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  virtual ~BufferPool() = default;

  BufferPtr take(std::size_t bytes, BufferUse use);

  /// If the step throws, empties the pool and tries it once more. Drivers disagree on which call reports a
  /// lack of memory and with what code, so any failure counts. A step that fails must have queued nothing.
  template <typename Step>
  auto with_room(Step step) {
    try {
      return step();
    } catch (const std::exception&) {
      release_idle();
      // Queued work holds on to buffers too.
      wait_for_users();
      return step();
    }
  }
  void release_idle() noexcept;

  /// Throws DeviceError if no buffer can be that large.
  void check_fits(std::size_t bytes) const;

  [[nodiscard]] std::uint64_t buffers_created() const { return created_; }
  [[nodiscard]] std::uint64_t guard_violations() const { return guard_violations_; }

 protected:
  static constexpr std::uint8_t poison_byte = 0xA5;

 private:
  virtual std::unique_ptr<Buffer> make(std::size_t bytes, BufferUse use) = 0;
  /// Called when a buffer comes back. False if it must not be lent again.
  virtual bool retire(Buffer& buffer) noexcept = 0;
  /// Whether an idle buffer may be lent now.
  [[nodiscard]] virtual bool is_free(const Buffer& buffer) const = 0;
  virtual void wait_for_users() = 0;
  /// Both cover the slack.
  virtual void poison(const Buffer& buffer) const = 0;
  [[nodiscard]] virtual bool is_poison_from(const Buffer& buffer, std::size_t offset) const = 0;

  std::unique_ptr<Buffer> reuse(std::size_t bytes, BufferUse use);
  void give_back(std::unique_ptr<Buffer> buffer, std::size_t bytes) noexcept;
  void keep_idle_at_most(std::size_t bytes) noexcept;

  std::size_t max_buffer_bytes_;
  bool guarded_;
  std::atomic<std::uint64_t> created_ = 0;
  std::atomic<std::uint64_t> guard_violations_ = 0;

  ForkSafeMutex mutex_;
  std::list<std::unique_ptr<Buffer>> idle_;  // The most recently returned first.
  std::size_t idle_bytes_ = 0;
  std::size_t lent_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace pixkiln::runtime
