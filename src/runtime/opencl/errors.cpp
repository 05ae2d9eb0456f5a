#include "runtime/opencl/bindings.hpp"

#include <fmt/format.h>

#include "pixkiln/error.hpp"

namespace pixkiln::runtime::opencl {
namespace {

std::string_view explain(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is busy or switched off; choose another";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory; use smaller images or another device";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources; use smaller images or another device";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_INVALID_KERNEL_NAME:
      return "the source defines no kernel of that name";
    case CL_INVALID_ARG_INDEX:
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_KERNEL_ARGS:
      return "the arguments do not match the kernel's parameters in number or type";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      return "the device or the kernel does not allow groups of that size";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "earlier work on the device failed";
    default:
      return "the driver refused it; try another device, and report this with `pixkiln devices`";
  }
}

}  // namespace

void throw_opencl_error(cl_int status, std::string_view call) {
  throw DeviceError(fmt::format("{} failed with OpenCL error {}: {}", call, status, explain(status)));
}

}  // namespace pixkiln::runtime::opencl
