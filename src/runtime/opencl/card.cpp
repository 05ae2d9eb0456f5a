// CUDA makes the memory, and OpenCL imports it by a file descriptor: cl_khr_external_memory_opaque_fd.
#include "runtime/card.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/layout.hpp"
#include "runtime/cuda_module.hpp"
#include "runtime/opencl/driver.hpp"
#include "runtime/opencl/loader.hpp"

namespace pixkiln::runtime {
namespace opencl {
namespace {

constexpr cl_uint nvidia_vendor = 0x10de;
// These are newer than the headers' version 1.2.
constexpr cl_device_info uuid_of_device = 0x106a;
constexpr cl_ulong opaque_descriptor_property = 0x2060;
using CreateWithProperties = cl_mem(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);

template <typename Function>
Function* required_function(const char* name) {
  void* found = find_function(name);
  if (found == nullptr) throw DeviceError(fmt::format("OpenCL's loader is too old: it lacks {}", name));
  return reinterpret_cast<Function*>(found);
}

struct HoldsCudaMemory {
  std::unique_ptr<CudaMemory> cuda;
};

// The bases end in reverse order, so OpenCL lets go first.
struct SharedBuffer : HoldsCudaMemory, DriverBuffer {
  SharedBuffer(std::unique_ptr<CudaMemory> its_cuda, cl::Buffer imported)
      : HoldsCudaMemory{std::move(its_cuda)}, DriverBuffer(std::move(imported)) {}
};

// Making a shared buffer takes more than a millisecond.
class SharedPool : public BufferPool {
 public:
  SharedPool(Queues queues, std::shared_ptr<CudaCard> cuda, std::size_t max_buffer_bytes)
      : BufferPool(max_buffer_bytes, false), queues_(std::move(queues)), cuda_(std::move(cuda)) {}

  void wait_for_users() override {
    check(queues_.compute.finish(), "clFinish");
    cuda_->finish();
  }

 private:
  std::unique_ptr<Buffer> make(std::size_t bytes, BufferUse /*use*/) override {
    auto* const import = required_function<CreateWithProperties>("clCreateBufferWithProperties");
    std::unique_ptr<CudaMemory> memory = cuda_->allocate(shareable_size(bytes));
    const int descriptor = memory->export_descriptor();
    const std::array<cl_ulong, 3> properties{opaque_descriptor_property, static_cast<cl_ulong>(descriptor),
                                             0};
    cl_int status = CL_SUCCESS;
    cl_mem imported =
        import(queues_.context(), properties.data(), CL_MEM_READ_WRITE, memory->size(), nullptr, &status);
    // An import that succeeds takes the descriptor over.
    if (status != CL_SUCCESS) close(descriptor);
    check(status, "clCreateBufferWithProperties");
    return std::make_unique<SharedBuffer>(std::move(memory), cl::Buffer(imported));
  }

  bool retire(Buffer& /*buffer*/) noexcept override { return true; }
  [[nodiscard]] bool is_free(const Buffer& /*buffer*/) const override { return true; }
  // It has no guards.
  void poison(const Buffer& /*buffer*/) const override {}
  [[nodiscard]] bool is_poison_from(const Buffer& /*buffer*/, std::size_t /*offset*/) const override {
    return true;
  }

  Queues queues_;
  std::shared_ptr<CudaCard> cuda_;
};

class NvidiaCard : public Card {
 public:
  NvidiaCard(const Queues& queues, std::shared_ptr<CudaCard> cuda, std::size_t max_buffer_bytes)
      : queues_(queues),
        cuda_(std::move(cuda)),
        pool_(std::make_shared<SharedPool>(queues, cuda_, max_buffer_bytes)) {}

  [[nodiscard]] int number() const override { return cuda_->number(); }

  BufferPtr take(std::size_t bytes) override {
    // Kernels may be queued on an idle buffer, which the pool could free to make room.
    check(queues_.compute.finish(), "clFinish");
    BufferPtr buffer = pool_->take(bytes, BufferUse::compute);
    pool_->wait_for_users();
    return buffer;
  }

  [[nodiscard]] void* address_of(const Buffer& shared) const override {
    return static_cast<const SharedBuffer&>(shared).cuda->address();
  }

  void pack(const Buffer& from, const BufferRows& rows, const Buffer& to, std::size_t offset) override {
    cl_mem source = as_drivers(from).memory();
    cl_mem target = as_drivers(to).memory();
    if (rows.count == 1 || rows.stride == rows.bytes) {
      return check(copy_bytes_(queues_.compute(), source, target, rows.offset, offset,
                               rows.bytes * rows.count, 0, nullptr, nullptr),
                   "clEnqueueCopyBuffer");
    }
    using Triple = std::array<std::size_t, 3>;
    const Triple from_corner{rows.offset % rows.stride, rows.offset / rows.stride, 0};
    const Triple to_corner{offset % rows.bytes, offset / rows.bytes, 0};
    const Triple size{rows.bytes, rows.count, 1};
    check(copy_rows_(queues_.compute(), source, target, from_corner.data(), to_corner.data(), size.data(),
                     rows.stride, 0, rows.bytes, 0, 0, nullptr, nullptr),
          "clEnqueueCopyBufferRect");
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    cuda_->finish();
    cuda_->copy(to, from, bytes);
  }

  void release_idle() override {
    check(queues_.compute.finish(), "clFinish");
    pool_->release_idle();
  }

  // The extension has calls to hand a buffer over, which NVIDIA's driver does without after a full wait. That
  // is no promise, so it is tried in both directions.
  void try_sharing() {
    constexpr cl_uint from_opencl = 0x600df00d;
    constexpr cl_uint from_cuda = 0x0ddba11;
    const BufferPtr buffer = take(sizeof(cl_uint));
    const cl::Buffer& memory = as_drivers(*buffer).memory;
    check(queues_.compute.enqueueFillBuffer(memory, from_opencl, 0, sizeof(cl_uint)), "clEnqueueFillBuffer");
    check(queues_.compute.finish(), "clFinish");
    cl_uint seen = 0;
    copy(&seen, address_of(*buffer), sizeof seen);
    if (seen != from_opencl)
      throw DeviceError(fmt::format("CUDA reads {:#x} where OpenCL wrote {:#x}", seen, from_opencl));
    copy(address_of(*buffer), &from_cuda, sizeof from_cuda);
    check(queues_.compute.enqueueReadBuffer(memory, CL_TRUE, 0, sizeof seen, &seen), "clEnqueueReadBuffer");
    if (seen != from_cuda)
      throw DeviceError(fmt::format("OpenCL reads {:#x} where CUDA wrote {:#x}", seen, from_cuda));
  }

 private:
  Queues queues_;
  std::shared_ptr<CudaCard> cuda_;
  std::shared_ptr<SharedPool> pool_;
  decltype(&clEnqueueCopyBuffer) copy_bytes_ =
      required_function<decltype(clEnqueueCopyBuffer)>("clEnqueueCopyBuffer");
  decltype(&clEnqueueCopyBufferRect) copy_rows_ =
      required_function<decltype(clEnqueueCopyBufferRect)>("clEnqueueCopyBufferRect");
};

CardAccess open_card(const Queues& queues, const DeviceInfo& info) try {
  const cl::Device device = query<CL_QUEUE_DEVICE>(queues.compute);
  if (query<CL_DEVICE_VENDOR_ID>(device) != nvidia_vendor) return {};
  if (query<CL_DEVICE_EXTENSIONS>(device).find("cl_khr_external_memory_opaque_fd") == std::string::npos)
    throw DeviceError("its driver lacks cl_khr_external_memory_opaque_fd; install a newer one");
  CardId uuid{};
  check(clGetDeviceInfo(device(), uuid_of_device, uuid.size(), uuid.data(), nullptr), "clGetDeviceInfo");
  const auto card = std::make_shared<NvidiaCard>(queues, cuda_module("that needs a module").open(uuid),
                                                 info.max_buffer_bytes);
  card->try_sharing();
  return {card};
} catch (const Error& error) {
  return {nullptr, fmt::format("{} cannot share its memory with CUDA, so arrays pass through the host: {}",
                               info.name, error.what())};
}

}  // namespace
}  // namespace opencl

CardAccess card_of(Device& device) {
  if (device.is_native()) return {};
  device.check_process();
  opencl::Driver& driver = device.backend().driver();
  const std::scoped_lock lock(driver.card_mutex);
  if (!driver.card) driver.card = opencl::open_card(driver.queues(), device.choice().device);
  return *driver.card;
}

void release_card_memory(Device& device) {
  if (device.is_native()) return;
  opencl::Driver& driver = device.backend().driver();
  const std::scoped_lock lock(driver.card_mutex);
  if (driver.card && driver.card->card) driver.card->card->release_idle();
}

}  // namespace pixkiln::runtime
