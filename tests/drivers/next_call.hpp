// For programs that define OpenCL's functions themselves, and so come between the library and the driver.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "runtime/opencl/loader.hpp"

/// The function of that name that the program would otherwise have called.
#define NEXT(function) \
  reinterpret_cast<decltype(&(function))>(pixkiln::runtime::opencl::find_function(#function))
