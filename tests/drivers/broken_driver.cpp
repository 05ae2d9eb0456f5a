// An OpenCL driver with one GPU that does not work. BROKEN_DRIVER says how:
//   deviceless  it cannot list its devices     mute      the device tells only its name
//   old         it has OpenCL 1.1              context   it cannot be opened
//   compiler    it compiles nothing
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

const cl_icd_dispatch* functions();

// The loader takes any handle for a pointer to this, so one object serves as all of them.
template <typename Handle>
Handle handle() {
  static const cl_icd_dispatch* object = functions();
  return reinterpret_cast<Handle>(&object);
}

bool has_fault(std::string_view fault) {
  const char* chosen = std::getenv("BROKEN_DRIVER");
  return chosen != nullptr && fault == chosen;
}

struct Answer {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* data, std::size_t count) const {
    if (size != nullptr) *size = count;
    if (value != nullptr) std::memcpy(value, data, count < room ? count : room);
    return CL_SUCCESS;
  }
  cl_int text(const char* words) const { return bytes(words, std::strlen(words) + 1); }
  /// Of whichever width was asked for.
  [[nodiscard]] cl_int number(cl_ulong amount) const { return bytes(&amount, sizeof amount); }
  [[nodiscard]] cl_int object() const { return number(handle<std::uintptr_t>()); }
};

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info name, std::size_t room, void* value,
                     std::size_t* size) {
  const Answer answer{room, value, size};
  if (name == CL_PLATFORM_EXTENSIONS) return answer.text("cl_khr_icd");
  return answer.text(name == CL_PLATFORM_VERSION ? "OpenCL 1.2 " : "Broken");
}

cl_int device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint /*room*/, cl_device_id* devices,
                  cl_uint* count) {
  if (has_fault("deviceless")) return CL_OUT_OF_HOST_MEMORY;
  if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  if (devices != nullptr) *devices = handle<cl_device_id>();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int device_info(cl_device_id /*device*/, cl_device_info name, std::size_t room, void* value,
                   std::size_t* size) {
  const Answer answer{room, value, size};
  if (name == CL_DEVICE_NAME) return answer.text("Broken GPU");
  if (name == CL_DEVICE_PLATFORM) return answer.object();
  if (has_fault("mute")) return CL_OUT_OF_RESOURCES;
  switch (name) {
    case CL_DEVICE_TYPE:
      return answer.number(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VERSION:
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text(has_fault("old") ? "OpenCL C 1.1 " : "OpenCL C 1.2 ");
    case CL_DEVICE_VENDOR:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_EXTENSIONS:
      return answer.text("none");
    default:
      return answer.number(1024);
  }
}

template <typename Handle>
Handle made(cl_int* status, cl_int outcome = CL_SUCCESS) {
  if (status != nullptr) *status = outcome;
  return outcome == CL_SUCCESS ? handle<Handle>() : nullptr;
}

const cl_icd_dispatch* functions() {
  static const cl_icd_dispatch table = [] {
    const auto succeed = [](auto) { return CL_SUCCESS; };
    cl_icd_dispatch all{};
    all.clGetPlatformInfo = platform_info;
    all.clGetDeviceIDs = device_ids;
    all.clGetDeviceInfo = device_info;
    all.clRetainDevice = all.clReleaseDevice = succeed;
    all.clRetainContext = all.clReleaseContext = succeed;
    all.clRetainCommandQueue = all.clReleaseCommandQueue = all.clFinish = succeed;
    all.clRetainProgram = all.clReleaseProgram = succeed;
    all.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
      return made<cl_context>(status, has_fault("context") ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS);
    };
    all.clCreateCommandQueue = [](auto, auto, auto, cl_int* status) {
      return made<cl_command_queue>(status);
    };
    all.clGetCommandQueueInfo = [](auto, auto, std::size_t room, void* value, std::size_t* size) {
      return Answer{room, value, size}.object();
    };
    all.clCreateProgramWithSource = [](auto, auto, auto, auto, cl_int* status) {
      return made<cl_program>(status);
    };
    all.clBuildProgram = [](auto, auto, auto, auto, auto, auto) { return CL_BUILD_PROGRAM_FAILURE; };
    all.clGetProgramBuildInfo = [](auto, auto, auto, std::size_t room, void* value, std::size_t* size) {
      return Answer{room, value, size}.text("the compiler is missing");
    };
    return all;
  }();
  return &table;
}

cl_int platform_ids(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
  if (platforms != nullptr) *platforms = handle<cl_platform_id>();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* name) {
  if (name == std::string_view("clIcdGetPlatformIDsKHR")) return reinterpret_cast<void*>(platform_ids);
  return name == std::string_view("clGetPlatformInfo") ? reinterpret_cast<void*>(platform_info) : nullptr;
}
