// The way into this folder, with no OpenCL header.
#pragma once

#include "runtime/backend.hpp"

namespace pixkiln::runtime::opencl {

/// Empty where there is no loader or no driver.
std::vector<PlatformInfo> list_platforms();

/// What is tried at once, so that a device that cannot do it is known before any work depends on it.
enum class Trial { none, compiler };

/// `device` is one of list_platforms().
std::unique_ptr<Backend> open(const DeviceInfo& device, const ContextOptions& options,
                              const TestSettings& settings, Trial trial = Trial::none);

}  // namespace pixkiln::runtime::opencl
