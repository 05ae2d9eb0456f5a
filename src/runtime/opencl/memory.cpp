#include "runtime/opencl/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/layout.hpp"

namespace pixkiln::runtime::opencl {
namespace {

// A stretch of host memory that one buffer has to itself, for as long as this lives.
class HostClaim {
 public:
  /// Null if part of it is taken.
  static std::unique_ptr<HostClaim> make(const void* memory, std::size_t bytes, std::shared_ptr<void> owner) {
    const auto start = reinterpret_cast<std::uintptr_t>(memory);
    const std::scoped_lock lock(all().mutex);
    const auto later = all().ends.lower_bound(start + bytes);
    if (later != all().ends.begin() && std::prev(later)->second > start) return nullptr;
    all().ends.emplace(start, start + bytes);
    return std::unique_ptr<HostClaim>(new HostClaim(start, std::move(owner)));
  }

  HostClaim(const HostClaim&) = delete;
  HostClaim& operator=(const HostClaim&) = delete;
  ~HostClaim() {
    const std::scoped_lock lock(all().mutex);
    all().ends.erase(start_);
  }

 private:
  struct Claims {
    std::mutex mutex;
    /// By their starts.
    std::map<std::uintptr_t, std::uintptr_t> ends;
  };

  // Never destroyed, since a driver's threads may outlive static objects.
  static Claims& all() {
    static auto* const claims = new Claims;
    return *claims;
  }

  HostClaim(std::uintptr_t start, std::shared_ptr<void> owner) : start_(start), owner_(std::move(owner)) {}

  std::uintptr_t start_;
  std::shared_ptr<void> owner_;
};

}  // namespace

DriverBuffer::~DriverBuffer() {
  // Should this fail, releasing the buffer ends the mapping all the same.
  if (host != nullptr) unmapping_queue.enqueueUnmapMemObject(memory, host);
}

std::unique_ptr<DriverBuffer> over_host_memory(const cl::Context& context, cl_mem_flags access, void* memory,
                                               std::size_t bytes, std::shared_ptr<void> owner) {
  std::unique_ptr<HostClaim> claim = HostClaim::make(memory, bytes, std::move(owner));
  if (!claim) return nullptr;
  auto handle = create<cl::Buffer>("clCreateBuffer", context, cl_mem_flags{access | CL_MEM_USE_HOST_PTR},
                                   bytes, memory);
  // Queued kernels keep the buffer after we let go, so the driver says when the memory may go.
  check(handle.setDestructorCallback([](cl_mem, void* held) { delete static_cast<HostClaim*>(held); },
                                     claim.get()),
        "clSetMemObjectDestructorCallback");
  std::ignore = claim.release();
  return std::make_unique<DriverBuffer>(std::move(handle));
}

DriverPool::~DriverPool() {
  release_idle();
  // Work that is still queued must not outlive the process's drivers. No one is left to tell of a failure.
  queues_.upload.finish();
  queues_.compute.finish();
  queues_.download.finish();
}

std::unique_ptr<DriverBuffer> DriverPool::make_pinned(std::size_t size) const {
  auto buffer = std::make_unique<DriverBuffer>(
      create<cl::Buffer>("clCreateBuffer", queues_.context,
                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, size, nullptr));
  buffer->unmapping_queue = queues_.download;
  cl_int status = CL_SUCCESS;
  buffer->host = static_cast<std::byte*>(queues_.upload.enqueueMapBuffer(
      buffer->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr, nullptr, &status));
  check(status, "clEnqueueMapBuffer");
  return buffer;
}

std::unique_ptr<Buffer> DriverPool::make(std::size_t bytes, BufferUse use) {
  const std::size_t size = shareable_size(bytes);
  if (use == BufferUse::pinned) return make_pinned(size);
  if (shares_memory_) {
    const std::shared_ptr<void> memory(allocate_shareable(bytes), std::free);
    // This fails only if the memory was the caller's before, and an image still wraps it.
    if (auto buffer = over_host_memory(queues_.context, CL_MEM_READ_WRITE, memory.get(), size, memory))
      return buffer;
  }
  auto buffer = std::make_unique<DriverBuffer>(
      create<cl::Buffer>("clCreateBuffer", queues_.context, cl_mem_flags{CL_MEM_READ_WRITE}, size, nullptr));
  if (shares_memory_) return buffer;
  // NVIDIA allocates at first use. Make that now, while a failure can still be mended.
  // clEnqueueMigrateMemObjects would do, but crashes driver 580 when threads share the queue.
  const cl::CommandQueue& queue = use == BufferUse::upload ? queues_.upload : queues_.compute;
  check(queue.enqueueFillBuffer(buffer->memory, cl_uint{0}, 0, sizeof(cl_uint)), "clEnqueueFillBuffer");
  return buffer;
}

bool DriverPool::retire(Buffer& buffer) noexcept {
  if (buffer.use != BufferUse::upload) return true;
  // Without a marker there is no telling when it is free, so it goes back to the driver.
  cl::Event& last_use = static_cast<DriverBuffer&>(buffer).last_use;
  return queues_.compute.enqueueMarkerWithWaitList(nullptr, &last_use) == CL_SUCCESS &&
         queues_.compute.flush() == CL_SUCCESS;
}

bool DriverPool::is_free(const Buffer& buffer) const {
  const cl::Event& last_use = as_drivers(buffer).last_use;
  return last_use() == nullptr || query<CL_EVENT_COMMAND_EXECUTION_STATUS>(last_use) == CL_COMPLETE;
}

void DriverPool::poison(const Buffer& buffer) const {
  check(queues_.compute.enqueueFillBuffer(as_drivers(buffer).memory, poison_byte, 0,
                                          shareable_size(buffer.capacity)),
        "clEnqueueFillBuffer");
  check(queues_.compute.finish(), "clFinish");
}

bool DriverPool::is_poison_from(const Buffer& buffer, std::size_t offset) const {
  std::vector<cl_uchar> guard(read_slack);
  return queues_.compute.enqueueReadBuffer(as_drivers(buffer).memory, CL_TRUE, offset, guard.size(),
                                           guard.data()) == CL_SUCCESS &&
         std::ranges::all_of(guard, [](cl_uchar byte) { return byte == poison_byte; });
}

}  // namespace pixkiln::runtime::opencl
