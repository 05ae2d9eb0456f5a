#pragma once

#include "pixkiln/devices.hpp"

namespace pixkiln::runtime {

inline constexpr std::string_view native_platform_name = "pixkiln";

inline bool is_native(const DeviceInfo& device) {
  return device.platform == native_platform_name;
}

/// The request in lower case, or that of PIXKILN_DEVICE. Empty if the choice is ours.
std::string requested_device(std::string_view request);

}  // namespace pixkiln::runtime
