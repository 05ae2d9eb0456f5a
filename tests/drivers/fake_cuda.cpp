// Stands in for CUDA's driver, and makes PoCL pass for NVIDIA's OpenCL, so that the exchange between the two
// can run without a card. tests/python/test_cuda.py builds it as libcuda.so.1 and preloads it. It is written
// against cuda.h, and refuses calls that break the rules stated there.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "modules/cuda/driver_api.hpp"

namespace {

namespace ours = pixkiln::cuda;
static_assert(sizeof(ours::AllocationProperties) == sizeof(CUmemAllocationProp));
static_assert(offsetof(ours::AllocationProperties, location) == offsetof(CUmemAllocationProp, location));
static_assert(sizeof(ours::Access) == sizeof(CUmemAccessDesc));

constexpr size_t page = 2 << 20;
constexpr int our_card = 1;
thread_local int contexts = 0;

CUresult if_so(bool holds) {
  return holds ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

bool is_on_card(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE && location.id == our_card;
}

void* host(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);
}

template <typename Function>
Function* of_opencl(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name));
}

}  // namespace

CUresult cuInit(unsigned flags) {
  return if_so(flags == 0);
}
CUresult cuGetErrorName(CUresult, const char** name) {
  *name = "CUDA_ERROR_FAKE";
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetCount(int* count) {
  *count = 2;
  return CUDA_SUCCESS;
}
CUresult cuDeviceGet(CUdevice* device, int number) {
  *device = number;
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  std::memset(uuid, device, sizeof *uuid);
  return CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(page);
  return if_so(device == our_card);
}
CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  return CUDA_SUCCESS;
}
CUresult cuCtxPushCurrent(CUcontext context) {
  ++contexts;
  return if_so(context != nullptr);
}
CUresult cuCtxPopCurrent(CUcontext*) {
  return if_so(--contexts == 0);
}
CUresult cuCtxSynchronize() {
  return if_so(contexts == 1);
}

CUresult cuMemGetAllocationGranularity(size_t* size, const CUmemAllocationProp*,
                                       CUmemAllocationGranularity_flags kind) {
  *size = page;
  return if_so(kind == CU_MEM_ALLOC_GRANULARITY_MINIMUM);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties,
                     unsigned long long) {
  const int file = memfd_create("card", 0);
  *handle = file;
  return if_so(ftruncate(file, size) == 0 && size % page == 0 &&
               properties->type == CU_MEM_ALLOCATION_TYPE_PINNED &&
               properties->requestedHandleTypes == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
               is_on_card(properties->location));
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return if_so(close(handle) == 0);
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t, CUdeviceptr, unsigned long long) {
  *address =
      reinterpret_cast<CUdeviceptr>(mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  return if_so(munmap(host(address), size) == 0);
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long) {
  return if_so(mmap(host(address), size, PROT_NONE, MAP_SHARED | MAP_FIXED, handle, offset) != MAP_FAILED);
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
  return if_so(mprotect(host(address), size, PROT_NONE) == 0);
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc* access, size_t count) {
  return if_so(count == 1 && is_on_card(access->location) &&
               access->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE &&
               mprotect(host(address), size, PROT_READ | PROT_WRITE) == 0);
}

CUresult cuMemExportToShareableHandle(void* to, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long) {
  *static_cast<int*>(to) = dup(handle);
  return if_so(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  std::memcpy(host(to), host(from), size);
  return if_so(contexts == 1);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* to, size_t* size) {
  const auto give = [&](const auto& value) {
    if (size != nullptr) *size = sizeof value;
    if (to != nullptr) std::memcpy(to, &value, sizeof value);
    return CL_SUCCESS;
  };
  cl_uchar uuid[CL_UUID_SIZE_KHR];
  std::memset(uuid, our_card, sizeof uuid);
  if (name == CL_DEVICE_UUID_KHR) return give(uuid);
  if (name == CL_DEVICE_VENDOR_ID) return give(cl_uint{0x10de});
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) return give(cl_bool{CL_FALSE});
  if (name == CL_DEVICE_EXTENSIONS) return give("cl_khr_fp64 cl_khr_external_memory_opaque_fd");
  return of_opencl<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, name, room, to, size);
}

// With FAKE_CUDA_APART set, it succeeds without sharing anything.
cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void*, cl_int* status) {
  *status = CL_INVALID_PROPERTY;
  if (properties[0] != CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR || properties[2] != 0) return nullptr;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      std::getenv("FAKE_CUDA_APART") != nullptr ? MAP_PRIVATE : MAP_SHARED, properties[1], 0);
  close(properties[1]);
  return of_opencl<decltype(clCreateBuffer)>("clCreateBuffer")(context, flags | CL_MEM_USE_HOST_PTR, size,
                                                               memory, status);
}
