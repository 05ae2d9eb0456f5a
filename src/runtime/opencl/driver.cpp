#include "runtime/opencl/driver.hpp"

#include <algorithm>
#include <bit>

#include "runtime/opencl/opening.hpp"

namespace pixkiln::runtime::opencl {
namespace {

cl::CommandQueue new_queue(const cl::Context& context, const cl::Device& device) {
  return create<cl::CommandQueue>("clCreateCommandQueue", context, device, cl_command_queue_properties{0});
}

bool has_nvidia_dot_product(const cl::Device& device) {
  const cl::Platform platform(query<CL_DEVICE_PLATFORM>(device));
  return query<CL_PLATFORM_NAME>(platform) == "NVIDIA CUDA" &&
         query<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(device) >= 7;
}

}  // namespace

std::unique_ptr<Backend> open(const DeviceInfo& device, const ContextOptions& options,
                              const TestSettings& settings, Trial trial) {
  const cl::Device handle = device_at(device.index);
  const auto context = create<cl::Context>("clCreateContext", handle, nullptr, nullptr, nullptr);
  auto driver = std::make_unique<Driver>(context, new_queue(context, handle), device, options, settings);
  if (trial == Trial::compiler) driver->try_compiler();
  return driver;
}

Driver::Driver(const cl::Context& context, const cl::CommandQueue& queue, const DeviceInfo& device,
               const ContextOptions& options, const TestSettings& settings)
    : device_(query<CL_QUEUE_DEVICE>(queue)),
      shares_memory_(device.shares_memory && !settings.separate_memory),
      queues_{context, queue, new_queue(context, device_), new_queue(context, device_)},
      kernels_(context, device_, options.disk_cache ? DiskCache::standard() : std::nullopt,
               settings.max_kernel_group_size),
      pool_(std::make_shared<DriverPool>(queues_, shares_memory_, device.max_buffer_bytes,
                                         settings.guard_buffers)) {}

Limits Driver::limits() const {
  // The kernels were tuned with groups of this size.
  constexpr std::size_t usual_group_size = 256;
  const std::size_t group_size = std::min({usual_group_size, query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device_),
                                           query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device_).at(0)});
  return {static_cast<int>(std::bit_floor(group_size)), query<CL_DEVICE_LOCAL_MEM_SIZE>(device_),
          query<CL_DEVICE_MAX_PARAMETER_SIZE>(device_), divides_correctly(device_),
          has_nvidia_dot_product(device_)};
}

void Driver::add_to(Statistics& statistics) const {
  statistics.bytes_uploaded += bytes_uploaded_;
  statistics.bytes_downloaded += bytes_downloaded_;
  kernels_.add_to(statistics);
}

void Driver::zero(const Buffer& buffer, std::size_t bytes) {
  pool_->with_room([&] {
    check(queues_.compute.enqueueFillBuffer(as_drivers(buffer).memory, cl_uint{0}, 0, bytes),
          "clEnqueueFillBuffer");
  });
}

void Driver::launch(const Program& program, Grid grid, const Arguments& arguments) {
  kernels_.launch(queues_.compute, *pool_, program, grid, arguments);
}

}  // namespace pixkiln::runtime::opencl
