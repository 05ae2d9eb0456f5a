#include "runtime/buffer_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/layout.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::runtime {
namespace {

constexpr cl_uchar poison_byte = 0xA5;

bool is_free(const Buffer& buffer) {
  return buffer.last_use() == nullptr ||
         query<CL_EVENT_COMMAND_EXECUTION_STATUS>(buffer.last_use) == CL_COMPLETE;
}

}  // namespace

BufferPool::BufferPool(Queues queues, bool shares_memory, std::size_t max_buffer_bytes, bool guarded)
    : queues_(std::move(queues)),
      shares_memory_(shares_memory),
      max_buffer_bytes_(max_buffer_bytes),
      guarded_(guarded) {}

BufferPool::~BufferPool() {
  keep_idle_at_most(0);
  // Work that is still queued must not outlive the process's drivers. No one is left to tell of a failure.
  queues_.upload.finish();
  queues_.compute.finish();
  queues_.download.finish();
}

BufferPtr BufferPool::take(std::size_t bytes, BufferUse use) {
  check_fits(bytes);
  std::unique_ptr<Buffer> buffer = reuse(bytes, use);
  if (!buffer) buffer = with_room([&] { return make(bytes, use); });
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

std::unique_ptr<Buffer> BufferPool::make(std::size_t bytes, BufferUse use) {
  auto buffer = std::make_unique<Buffer>(Buffer{.memory = {}, .capacity = bytes, .use = use});
  const std::size_t size = shareable_size(bytes);
  if (use == BufferUse::pinned) {
    buffer->memory =
        create<cl::Buffer>("clCreateBuffer", queues_.context,
                           cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, size, nullptr);
    cl_int status = CL_SUCCESS;
    buffer->host = static_cast<std::byte*>(queues_.upload.enqueueMapBuffer(
        buffer->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr, nullptr, &status));
    check(status, "clEnqueueMapBuffer");
  } else if (shares_memory_) {
    const std::shared_ptr<void> memory(allocate_shareable(bytes), std::free);
    buffer->memory = wrap(memory.get(), bytes, memory)->memory;
  } else {
    buffer->memory =
        create<cl::Buffer>("clCreateBuffer", queues_.context, cl_mem_flags{CL_MEM_READ_WRITE}, size, nullptr);
    // NVIDIA allocates at first use. Make that now, while a failure can still be mended.
    // clEnqueueMigrateMemObjects would do, but crashes driver 580 when threads share the queue.
    const cl::CommandQueue& queue = use == BufferUse::upload ? queues_.upload : queues_.compute;
    check(queue.enqueueFillBuffer(buffer->memory, cl_uint{0}, 0, sizeof(cl_uint)), "clEnqueueFillBuffer");
  }
  ++created_;
  return buffer;
}

BufferPtr BufferPool::wrap(void* memory, std::size_t bytes, std::shared_ptr<void> owner) const {
  check_fits(bytes);
  auto handle = create<cl::Buffer>("clCreateBuffer", queues_.context,
                                   cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR},
                                   shareable_size(bytes), memory);
  // Queued kernels keep the buffer after we let go, so the driver says when the memory may go.
  auto* kept = new std::shared_ptr<void>(std::move(owner));
  const cl_int status = handle.setDestructorCallback(
      [](cl_mem, void* held) { delete static_cast<std::shared_ptr<void>*>(held); }, kept);
  if (status != CL_SUCCESS) delete kept;
  check(status, "clSetMemObjectDestructorCallback");
  return std::make_shared<Buffer>(Buffer{.memory = handle, .capacity = bytes});
}

void BufferPool::give_back(std::unique_ptr<Buffer> buffer, std::size_t bytes) noexcept {
  if (guarded_ && buffer->use != BufferUse::pinned && !is_poison_from(*buffer, bytes)) ++guard_violations_;
  // Without a marker there is no telling when it is free, so it goes back to the driver.
  const bool reusable = buffer->use != BufferUse::upload || (queues_.compute.enqueueMarkerWithWaitList(
                                                                 nullptr, &buffer->last_use) == CL_SUCCESS &&
                                                             queues_.compute.flush() == CL_SUCCESS);
  const std::scoped_lock lock(mutex_);
  lent_bytes_ -= buffer->capacity;
  if (!reusable) return;
  idle_bytes_ += buffer->capacity;
  idle_.push_front(std::move(buffer));
}

void BufferPool::release_idle() noexcept {
  const std::scoped_lock lock(mutex_);
  keep_idle_at_most(0);
}

void BufferPool::keep_idle_at_most(std::size_t bytes) noexcept {
  // Small buffers are limited by their count, which is what a search costs.
  constexpr std::size_t most_idle_buffers = 256;
  while (!idle_.empty() && (idle_bytes_ > bytes || idle_.size() > most_idle_buffers)) {
    const Buffer& oldest = *idle_.back();
    // Should this fail, releasing the buffer ends the mapping all the same.
    if (oldest.host != nullptr) queues_.download.enqueueUnmapMemObject(oldest.memory, oldest.host);
    idle_bytes_ -= oldest.capacity;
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

void BufferPool::poison(const Buffer& buffer) const {
  check(queues_.compute.enqueueFillBuffer(buffer.memory, poison_byte, 0, shareable_size(buffer.capacity)),
        "clEnqueueFillBuffer");
  check(queues_.compute.finish(), "clFinish");
}

bool BufferPool::is_poison_from(const Buffer& buffer, std::size_t offset) const {
  std::vector<cl_uchar> guard(read_slack);
  return queues_.compute.enqueueReadBuffer(buffer.memory, CL_TRUE, offset, guard.size(), guard.data()) ==
             CL_SUCCESS &&
         std::all_of(guard.begin(), guard.end(), [](cl_uchar byte) { return byte == poison_byte; });
}

}  // namespace pixkiln::runtime
