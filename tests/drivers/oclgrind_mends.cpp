// Works around faults of Oclgrind 21.10, so that all its checks can run on the kernels as they are.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "base/files.hpp"
#include "tests/drivers/next_call.hpp"

namespace {

// A host write to part of a buffer makes Oclgrind take all the rest for uninitialised, for good.
template <typename Change>
cl_int rewrite_whole(cl_command_queue queue, cl_mem buffer, cl_uint waits, const cl_event* wait_list,
                     cl_event* done, Change change) {
  std::size_t size = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
  std::vector<std::byte> bytes(size);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), waits, wait_list, nullptr);
  change(bytes.data());
  return NEXT(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr, done);
}

pixkiln::MappedFile mended_bitcode(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::vector<unsigned char> bitcode(size);
  unsigned char* start = bitcode.data();
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr);

  const std::string path = "build/oclgrind/" + std::to_string(getpid()) + ".bc";
  const std::string command = "/usr/bin/python3 -S tests/drivers/mend_bitcode.py " + path;
  // Else every child would load Oclgrind too.
  unsetenv("LD_PRELOAD");
  pixkiln::Stream pipe(popen(command.c_str(), "w"), pclose);
  std::fwrite(bitcode.data(), 1, size, pipe.get());
  pipe.reset();
  pixkiln::MappedFile mended(path);
  std::filesystem::remove(path);
  return mended;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool, std::size_t offset,
                            std::size_t size, const void* data, cl_uint waits, const cl_event* wait_list,
                            cl_event* done) {
  return rewrite_whole(queue, buffer, waits, wait_list, done,
                       [&](std::byte* bytes) { std::memcpy(bytes + offset, data, size); });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, std::size_t step,
                           std::size_t offset, std::size_t size, cl_uint waits, const cl_event* wait_list,
                           cl_event* done) {
  return rewrite_whole(queue, buffer, waits, wait_list, done, [&](std::byte* bytes) {
    for (std::size_t at = 0; at < size; at += step) std::memcpy(bytes + offset + at, pattern, step);
  });
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, nullptr);
  clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
  const pixkiln::MappedFile bitcode = mended_bitcode(program);
  const std::size_t size = bitcode.bytes().size();
  const unsigned char* start = bitcode.bytes().data();
  cl_program mended = clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, status);
  clBuildProgram(mended, 1, &device, "", nullptr, nullptr);
  cl_kernel kernel = NEXT(clCreateKernel)(mended, name, status);
  clReleaseProgram(mended);
  return kernel;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
