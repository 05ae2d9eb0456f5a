// The OpenCL bindings as this folder uses them. No header outside it includes this one.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string_view>

#include "pixkiln/devices.hpp"

namespace pixkiln::runtime::opencl {

[[noreturn]] void throw_opencl_error(cl_int status, std::string_view call);

inline void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) throw_opencl_error(status, call);
}

/// A checked clGet...Info.
template <cl_uint Name, typename Object>
auto query(const Object& object) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  check(status, "clGetInfo");
  return value;
}

/// A checked clCreate...
template <typename Object, typename... Arguments>
Object create(std::string_view call, const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check(status, call);
  return object;
}

inline bool divides_correctly(const cl::Device& device) {
  return (query<CL_DEVICE_SINGLE_FP_CONFIG>(device) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

DeviceInfo describe(const cl::Device& device);

/// The handle behind DeviceInfo::index.
cl::Device device_at(int index);

}  // namespace pixkiln::runtime::opencl
