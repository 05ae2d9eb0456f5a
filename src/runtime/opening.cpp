// From a request to an open device.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "runtime/choice.hpp"
#include "runtime/native/backend.hpp"
#include "runtime/opencl/opening.hpp"

namespace pixkiln {
namespace runtime {
namespace {

// A forked child can no longer ask the drivers.
std::atomic<bool> gpu_was_listed = false;

bool offers(const std::vector<PlatformInfo>& platforms, DeviceType type) {
  const auto fits = [&](const DeviceInfo& device) { return device.usable && device.type == type; };
  return std::ranges::any_of(
      platforms, [&](const PlatformInfo& platform) { return std::ranges::any_of(platform.devices, fits); });
}

OpenedDevice open_chosen(const DeviceChoice& choice, const ContextOptions& options,
                         const TestSettings& settings, opencl::Trial trial = opencl::Trial::none) {
  if (is_native(choice.device))
    return {choice, std::make_unique<native::Processor>(choice.device, options, settings)};
  return {choice, opencl::open(choice.device, options, settings, trial)};
}

OpenedDevice open_gpu_or_cpu(const std::vector<PlatformInfo>& platforms, const DeviceChoice& gpu,
                             const ContextOptions& options, const TestSettings& settings) {
  try {
    return open_chosen(gpu, options, settings, opencl::Trial::compiler);
  } catch (const DeviceError& error) {
    if (!offers(platforms, DeviceType::cpu)) throw;
    OpenedDevice opened =
        open_chosen({choose_device(platforms, "cpu").device, "the GPU does not work"}, options, settings);
    opened.fallback =
        fmt::format("{} does not work, so the CPU is used instead: {}", gpu.device.name, error.what());
    return opened;
  }
}

// The native device has only the CPU schedule. So it stands back, where a driver can give what was asked.
DeviceChoice choose_for_gpu_schedule(std::vector<PlatformInfo> platforms, std::string_view request) {
  DeviceChoice usual = choose_device(platforms, request);
  if (!is_native(usual.device)) return usual;
  platforms.pop_back();
  try {
    return choose_device(platforms, request);
  } catch (const DeviceError&) {
    return usual;
  }
}

}  // namespace

OpenedDevice open_device(const ContextOptions& options, const TestSettings& settings) {
  const std::string request = requested_device(options.device);
  const bool gpu_schedule = options.schedule == Schedule::gpu;
  // Drivers take a tenth of a second or more just to list their devices.
  if (native::was_built() && (request == "native" || (request == "cpu" && !gpu_schedule)))
    return open_chosen(choose_device({native::describe(0)}, options.device), options, settings);

  const std::vector<PlatformInfo> platforms = list_platforms();
  const DeviceChoice choice = gpu_schedule ? choose_for_gpu_schedule(platforms, options.device)
                                           : choose_device(platforms, options.device);
  if (request.empty() && choice.device.type == DeviceType::gpu)
    return open_gpu_or_cpu(platforms, choice, options, settings);
  OpenedDevice opened = open_chosen(choice, options, settings);
  if (request.empty() && has_lost_opencl() && gpu_was_listed) {
    opened.choice.reason = "no driver survives a fork";
    opened.fallback =
        "this process was forked after the GPU's driver was started, so the CPU is used instead. To use the "
        "GPU, fork before using pixkiln, or start new processes";
  }
  return opened;
}

}  // namespace runtime

std::vector<PlatformInfo> list_platforms() {
  if (!runtime::native::was_built()) return runtime::opencl::list_platforms();
  std::vector<PlatformInfo> platforms;
  if (!runtime::has_lost_opencl()) platforms = runtime::opencl::list_platforms();
  if (runtime::offers(platforms, DeviceType::gpu)) runtime::gpu_was_listed = true;
  int index = 0;
  for (const PlatformInfo& platform : platforms) index += static_cast<int>(platform.devices.size());
  platforms.push_back(runtime::native::describe(index));
  return platforms;
}

std::string_view name(DeviceType type) {
  constexpr std::array<std::string_view, 3> names{"gpu", "cpu", "accelerator"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace pixkiln
