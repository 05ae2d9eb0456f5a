// The devices of this machine, and which of them pixkiln takes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace pixkiln {

enum class DeviceType { gpu, cpu, accelerator };

std::string_view name(DeviceType type);

struct DeviceInfo {
  /// Counts over all platforms. The loader decides the order, so store names rather than this.
  /// It is -1 in an adopted context.
  int index = 0;
  std::string name{};
  DeviceType type = DeviceType::cpu;
  std::string platform{};
  std::string vendor{};
  std::string version{};
  std::string driver{};
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  int compute_units = 0;
  int clock_mhz = 0;
  bool doubles = false;
  /// The device works in host memory, so nothing has to be copied to it.
  bool shares_memory = false;
  /// The device is available, is little-endian, and has a compiler for OpenCL C 1.2.
  bool usable = true;
};

struct PlatformInfo {
  std::string name{};
  std::string vendor{};
  std::string version{};
  std::string profile{};
  std::vector<std::string> extensions{};
  std::vector<DeviceInfo> devices{};
};

/// Every driver's platform with its devices, and last pixkiln's own, whose one device is "native". A build
/// without Clang lacks that one. A driver that does not answer is listed without devices.
std::vector<PlatformInfo> list_platforms();

struct DeviceChoice {
  DeviceInfo device;
  /// For people: why this one.
  std::string reason;
};

/// `request` is "gpu", "cpu", an index, or part of a device's or platform's name, in any letter case.
/// An empty one stands for `PIXKILN_DEVICE` and, without that, for the best GPU, else a CPU. Among CPUs
/// "native" comes first. Throws DeviceError if nothing fits; with no driver at all it says what to install.
DeviceChoice choose_device(const std::vector<PlatformInfo>& platforms, std::string_view request = {});

}  // namespace pixkiln
#pragma GCC visibility pop
