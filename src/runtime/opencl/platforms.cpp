// What the drivers offer. One that fails a question is listed as far as it answered, and hides no other.
#include <iterator>
#include <mutex>
#include <sstream>

#include "base/text.hpp"
#include "runtime/fork.hpp"
#include "runtime/opencl/bindings.hpp"
#include "runtime/opencl/loader.hpp"
#include "runtime/opencl/opening.hpp"

namespace pixkiln::runtime::opencl {
namespace {

struct Platform {
  cl::Platform handle;
  std::vector<cl::Device> devices;
};

std::vector<Platform> find_platforms() {
  refuse_forked_child();
  if (find_function("clGetPlatformIDs") == nullptr) return {};
  note_opencl_started();
  // Loaders and drivers set themselves up in the first of these calls, not all of them under a lock.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<cl::Platform> handles;
  if (cl::Platform::get(&handles) != CL_SUCCESS || handles.empty()) {
    note_no_driver();
    return {};
  }
  std::vector<Platform> platforms;
  for (const cl::Platform& handle : handles) {
    Platform& platform = platforms.emplace_back(Platform{handle, {}});
    if (handle.getDevices(CL_DEVICE_TYPE_ALL, &platform.devices) != CL_SUCCESS) platform.devices.clear();
  }
  return platforms;
}

DeviceType device_type(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  return (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::accelerator;
}

// `text` is "OpenCL MAJOR.MINOR ..." or "OpenCL C MAJOR.MINOR ...".
bool is_at_least_1_2(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  return parse_number<double>(text.substr(0, text.find_first_not_of("0123456789."))).value_or(0) >= 1.2;
}

bool can_run_our_kernels(const cl::Device& device) {
  return query<CL_DEVICE_AVAILABLE>(device) != 0 && query<CL_DEVICE_COMPILER_AVAILABLE>(device) != 0 &&
         query<CL_DEVICE_ENDIAN_LITTLE>(device) != 0 && is_at_least_1_2(query<CL_DEVICE_VERSION>(device)) &&
         is_at_least_1_2(query<CL_DEVICE_OPENCL_C_VERSION>(device));
}

DeviceInfo describe_as_far_as_it_answers(const cl::Device& device, const std::string& platform) {
  try {
    return describe(device);
  } catch (const DeviceError&) {
    return {.name = device.getInfo<CL_DEVICE_NAME>(), .platform = platform, .usable = false};
  }
}

}  // namespace

DeviceInfo describe(const cl::Device& device) {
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
      .usable = can_run_our_kernels(device),
  };
}

std::vector<PlatformInfo> list_platforms() {
  std::vector<PlatformInfo> list;
  int index = 0;
  for (const auto& [handle, devices] : find_platforms()) {
    std::istringstream extensions(handle.getInfo<CL_PLATFORM_EXTENSIONS>());
    PlatformInfo& info = list.emplace_back(PlatformInfo{
        .name = handle.getInfo<CL_PLATFORM_NAME>(),
        .vendor = handle.getInfo<CL_PLATFORM_VENDOR>(),
        .version = handle.getInfo<CL_PLATFORM_VERSION>(),
        .profile = handle.getInfo<CL_PLATFORM_PROFILE>(),
        .extensions = {std::istream_iterator<std::string>(extensions), {}},
    });
    for (const cl::Device& device : devices)
      info.devices.emplace_back(describe_as_far_as_it_answers(device, info.name)).index = index++;
  }
  return list;
}

cl::Device device_at(int index) {
  std::vector<cl::Device> all;
  for (const Platform& platform : find_platforms())
    all.insert(all.end(), platform.devices.begin(), platform.devices.end());
  if (index >= std::ssize(all)) throw DeviceError("the driver no longer offers the device that it listed");
  return all[index];
}

}  // namespace pixkiln::runtime::opencl
