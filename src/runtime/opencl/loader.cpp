#include "runtime/opencl/loader.hpp"

#include <dlfcn.h>

#include "runtime/opencl/bindings.hpp"

namespace pixkiln::runtime::opencl {

void* find_function(const char* name) {
  // One that is there already comes first: the caller's own, whose handles we may be given, or a debugger.
  if (void* linked = dlsym(RTLD_DEFAULT, name)) return linked;
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  return loader != nullptr ? dlsym(loader, name) : nullptr;
}

}  // namespace pixkiln::runtime::opencl

// The functions that the library calls, each of which passes its call on. They are hidden from other
// libraries, and weak, so that a test can stand in their place. No call is made unless a platform was found.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FROM_LOADER(f, count)                                                                              \
  __attribute__((weak)) OPENCL_SIGNATURE(f, count) {                                                       \
    static const auto found = reinterpret_cast<decltype(&f)>(pixkiln::runtime::opencl::find_function(#f)); \
    return found(OPENCL_VALUES(count));                                                                    \
  }

FROM_LOADER(clBuildProgram, 6)
FROM_LOADER(clCreateBuffer, 5)
FROM_LOADER(clCreateCommandQueue, 4)
FROM_LOADER(clCreateContext, 6)
FROM_LOADER(clCreateKernel, 3)
FROM_LOADER(clCreateProgramWithBinary, 7)
FROM_LOADER(clCreateProgramWithSource, 5)
FROM_LOADER(clEnqueueBarrierWithWaitList, 4)
FROM_LOADER(clEnqueueFillBuffer, 9)
FROM_LOADER(clEnqueueMapBuffer, 10)
FROM_LOADER(clEnqueueMarkerWithWaitList, 4)
FROM_LOADER(clEnqueueNDRangeKernel, 9)
FROM_LOADER(clEnqueueReadBuffer, 9)
FROM_LOADER(clEnqueueUnmapMemObject, 6)
FROM_LOADER(clEnqueueWriteBuffer, 9)
FROM_LOADER(clFinish, 1)
FROM_LOADER(clFlush, 1)
FROM_LOADER(clGetCommandQueueInfo, 5)
FROM_LOADER(clGetDeviceIDs, 5)
FROM_LOADER(clGetDeviceInfo, 5)
FROM_LOADER(clGetEventInfo, 5)
FROM_LOADER(clGetKernelInfo, 5)
FROM_LOADER(clGetKernelWorkGroupInfo, 6)
FROM_LOADER(clGetMemObjectInfo, 5)
FROM_LOADER(clGetPlatformIDs, 3)
FROM_LOADER(clGetPlatformInfo, 5)
FROM_LOADER(clGetProgramBuildInfo, 6)
FROM_LOADER(clGetProgramInfo, 5)
FROM_LOADER(clReleaseCommandQueue, 1)
FROM_LOADER(clReleaseContext, 1)
FROM_LOADER(clReleaseDevice, 1)
FROM_LOADER(clReleaseEvent, 1)
FROM_LOADER(clReleaseKernel, 1)
FROM_LOADER(clReleaseMemObject, 1)
FROM_LOADER(clReleaseProgram, 1)
FROM_LOADER(clRetainCommandQueue, 1)
FROM_LOADER(clRetainContext, 1)
FROM_LOADER(clRetainDevice, 1)
FROM_LOADER(clRetainEvent, 1)
FROM_LOADER(clRetainKernel, 1)
FROM_LOADER(clRetainMemObject, 1)
FROM_LOADER(clRetainProgram, 1)
FROM_LOADER(clSetKernelArg, 4)
FROM_LOADER(clSetMemObjectDestructorCallback, 3)
FROM_LOADER(clWaitForEvents, 2)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
