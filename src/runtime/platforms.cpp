#include <array>
#include <iterator>
#include <mutex>
#include <sstream>

#include "base/text.hpp"
#include "pixkiln/devices.hpp"
#include "runtime/fork.hpp"
#include "runtime/opencl.hpp"

namespace pixkiln {
namespace {

using runtime::check;
using runtime::query;

struct Platform {
  cl::Platform handle;
  std::vector<cl::Device> devices;
};

std::vector<Platform> find_platforms() {
  runtime::refuse_forked_child();
  runtime::watch_for_forks();
  // Loaders and drivers set themselves up in the first of these calls, not all of them under a lock.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<cl::Platform> handles;
  const cl_int status = cl::Platform::get(&handles);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  check(status, "clGetPlatformIDs");
  std::vector<Platform> platforms;
  for (const cl::Platform& handle : handles) {
    Platform& platform = platforms.emplace_back(Platform{handle, {}});
    const cl_int found = handle.getDevices(CL_DEVICE_TYPE_ALL, &platform.devices);
    if (found != CL_DEVICE_NOT_FOUND) check(found, "clGetDeviceIDs");
  }
  return platforms;
}

DeviceType device_type(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  return (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::accelerator;
}

}  // namespace

DeviceInfo runtime::describe(const cl::Device& device) {
  return {
      .index = -1,
      .name = std::string(trim(query<CL_DEVICE_NAME>(device))),
      .type = device_type(query<CL_DEVICE_TYPE>(device)),
      .platform = query<CL_PLATFORM_NAME>(cl::Platform(query<CL_DEVICE_PLATFORM>(device))),
      .vendor = query<CL_DEVICE_VENDOR>(device),
      .version = query<CL_DEVICE_VERSION>(device),
      .driver = query<CL_DRIVER_VERSION>(device),
      .memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
      .max_buffer_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device),
      .compute_units = static_cast<int>(query<CL_DEVICE_MAX_COMPUTE_UNITS>(device)),
      .clock_mhz = static_cast<int>(query<CL_DEVICE_MAX_CLOCK_FREQUENCY>(device)),
      .doubles = query<CL_DEVICE_EXTENSIONS>(device).find("cl_khr_fp64") != std::string::npos,
      .shares_memory = query<CL_DEVICE_HOST_UNIFIED_MEMORY>(device) != 0,
      .usable = query<CL_DEVICE_AVAILABLE>(device) != 0 && query<CL_DEVICE_COMPILER_AVAILABLE>(device) != 0,
  };
}

std::string_view name(DeviceType type) {
  constexpr std::array<std::string_view, 3> names{"gpu", "cpu", "accelerator"};
  return names.at(static_cast<std::size_t>(type));
}

std::vector<PlatformInfo> list_platforms() {
  std::vector<PlatformInfo> list;
  int index = 0;
  for (const auto& [handle, devices] : find_platforms()) {
    std::istringstream extensions(query<CL_PLATFORM_EXTENSIONS>(handle));
    PlatformInfo& info = list.emplace_back(PlatformInfo{
        .name = query<CL_PLATFORM_NAME>(handle),
        .vendor = query<CL_PLATFORM_VENDOR>(handle),
        .version = query<CL_PLATFORM_VERSION>(handle),
        .profile = query<CL_PLATFORM_PROFILE>(handle),
        .extensions = {std::istream_iterator<std::string>(extensions), {}},
    });
    for (const cl::Device& device : devices)
      info.devices.emplace_back(runtime::describe(device)).index = index++;
  }
  return list;
}

cl::Device runtime::device_at(int index) {
  std::vector<cl::Device> all;
  for (const Platform& platform : find_platforms()) {
    all.insert(all.end(), platform.devices.begin(), platform.devices.end());
  }
  return all.at(index);
}

}  // namespace pixkiln
