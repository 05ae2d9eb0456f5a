#include <fmt/format.h>

#include <cstdlib>
#include <tuple>

#include "base/text.hpp"
#include "pixkiln/devices.hpp"
#include "pixkiln/error.hpp"
#include "runtime/choice.hpp"
#include "runtime/fork.hpp"

namespace pixkiln {
namespace {

constexpr std::string_view no_driver =
    "no OpenCL driver was found. Install pocl-opencl-icd for the CPU (sudo apt install pocl-opencl-icd), "
    "or your GPU's driver: nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd. In an "
    "NVIDIA container, write the line libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd";

constexpr std::string_view no_device =
    "an OpenCL driver is installed but offers no usable device. PoCL needs a writable cache folder: set "
    "POCL_CACHE_DIR to one. Mesa needs RUSTICL_ENABLE. For the CPU, install pocl-opencl-icd";

// A card with its own memory beats an integrated one, whose compute units are many but small.
// Apple's CPU device cannot run groups with barriers, so it comes last.
auto merit(const DeviceInfo& device) {
  const bool gpu = device.type == DeviceType::gpu;
  const bool cpu = device.type == DeviceType::cpu;
  return std::tuple(gpu, runtime::is_native(device), !(cpu && device.platform == "Apple"), cpu,
                    !device.shares_memory, std::int64_t{device.compute_units} * device.clock_mhz,
                    device.memory_bytes);
}

bool matches(const DeviceInfo& device, const std::string& request, bool request_is_index) {
  if (request == "gpu" || request == "cpu") return name(device.type) == request;
  if (request_is_index) return parse_number<int>(request) == device.index;
  // PoCL spells its name out.
  if (request == "pocl" && device.platform == "Portable Computing Language") return true;
  return lowercase(device.name).find(request) != std::string::npos ||
         lowercase(device.platform).find(request) != std::string::npos;
}

}  // namespace

std::string runtime::requested_device(std::string_view request) {
  const char* variable = std::getenv("PIXKILN_DEVICE");
  return lowercase(trim(request.empty() && variable != nullptr ? variable : request));
}

DeviceChoice choose_device(const std::vector<PlatformInfo>& platforms, std::string_view request) {
  if (platforms.empty()) throw DeviceError(std::string(no_driver));
  const std::string wanted = runtime::requested_device(request);
  std::string_view origin;
  if (const char* variable = std::getenv("PIXKILN_DEVICE"); request.empty() && variable != nullptr) {
    request = variable;
    origin = " in PIXKILN_DEVICE";
  }
  // Longer numbers are model names, such as 4090.
  const bool is_index = wanted.size() <= 2 && parse_number<int>(wanted).has_value();

  const DeviceInfo* best = nullptr;
  std::string offered;
  for (const PlatformInfo& platform : platforms) {
    for (const DeviceInfo& device : platform.devices) {
      if (!device.usable) continue;
      offered += fmt::format("\n  {}: {} ({})", device.index, device.name, name(device.type));
      if (matches(device, wanted, is_index) && (best == nullptr || merit(device) > merit(*best))) {
        best = &device;
      }
    }
  }
  if (offered.empty()) throw DeviceError(std::string(no_device));
  if (best == nullptr) {
    runtime::refuse_forked_child();
    if (std::ranges::count(offered, '\n') == 1 && platforms.back().name == runtime::native_platform_name) {
      throw DeviceError(fmt::format("no device matches '{}'{}, since {}. Without a driver there is:{}",
                                    request, origin, platforms.size() == 1 ? no_driver : no_device, offered));
    }
    throw DeviceError(fmt::format("no OpenCL device matches '{}'{}. Install its driver, or choose one of:{}",
                                  request, origin, offered));
  }
  if (!wanted.empty()) return {*best, fmt::format("asked for as '{}'{}", request, origin)};
  return {*best, best->type == DeviceType::gpu ? "the best GPU" : "there is no GPU"};
}

}  // namespace pixkiln
