#include "runtime/buffer_pool.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/layout.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::runtime {

BufferPtr BufferPool::take(std::size_t bytes, BufferUse use) {
  check_fits(bytes);
  std::unique_ptr<Buffer> buffer = reuse(bytes, use);
  if (!buffer) {
    buffer = with_room([&] { return make(bytes, use); });
    buffer->capacity = bytes;
    buffer->use = use;
    ++created_;
  }
  if (guarded_ && use != BufferUse::pinned) poison(*buffer);
  const std::scoped_lock lock(mutex_);
  lent_bytes_ += buffer->capacity;
  peak_bytes_ = std::max(peak_bytes_, lent_bytes_);
  return {buffer.release(), [pool = shared_from_this(), bytes](Buffer* returned) {
            pool->give_back(std::unique_ptr<Buffer>(returned), bytes);
          }};
}

std::unique_ptr<Buffer> BufferPool::reuse(std::size_t bytes, BufferUse use) {
  const std::scoped_lock lock(mutex_);
  auto best = idle_.end();
  for (auto it = idle_.begin(); it != idle_.end(); ++it) {
    const Buffer& buffer = **it;
    if (buffer.use != use || buffer.capacity < bytes || buffer.capacity > bytes + bytes / 2 + 4096) continue;
    if ((best == idle_.end() || buffer.capacity < (*best)->capacity) && is_free(buffer)) best = it;
  }
  if (best == idle_.end()) {
    keep_idle_at_most(peak_bytes_);
    return nullptr;
  }
  std::unique_ptr<Buffer> buffer = std::move(*best);
  idle_.erase(best);
  idle_bytes_ -= buffer->capacity;
  return buffer;
}

void BufferPool::give_back(std::unique_ptr<Buffer> buffer, std::size_t bytes) noexcept {
  if (guarded_ && buffer->use != BufferUse::pinned && !is_poison_from(*buffer, bytes)) ++guard_violations_;
  const bool reusable = retire(*buffer);
  const std::scoped_lock lock(mutex_);
  lent_bytes_ -= buffer->capacity;
  if (!reusable) return;
  idle_bytes_ += buffer->capacity;
  idle_.push_front(std::move(buffer));
}

void BufferPool::release_idle() noexcept {
  const std::scoped_lock lock(mutex_);
  keep_idle_at_most(0);
  peak_bytes_ = lent_bytes_;
}

void BufferPool::keep_idle_at_most(std::size_t bytes) noexcept {
  // Small buffers are limited by their count, which is what a search costs.
  constexpr std::size_t most_idle_buffers = 256;
  while (!idle_.empty() && (idle_bytes_ > bytes || idle_.size() > most_idle_buffers)) {
    idle_bytes_ -= idle_.back()->capacity;
    idle_.pop_back();
  }
}

void BufferPool::check_fits(std::size_t bytes) const {
  if (shareable_size(bytes) <= max_buffer_bytes_) return;
  throw DeviceError(
      fmt::format("an image needs {} MiB in one piece, and the device's limit is {} MiB; use a "
                  "smaller image or another device",
                  bytes >> 20, max_buffer_bytes_ >> 20));
}

}  // namespace pixkiln::runtime
