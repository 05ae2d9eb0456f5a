// A program with an OpenCL context, queue and buffer of its own lends them to pixkiln, runs an expression
// and a whole kernel of its own there, and takes the result's buffer back. No pixel is copied on the way.
#include <array>
#include <iostream>
#include <pixkiln/interop.hpp>
#include <pixkiln/pixkiln.hpp>

namespace pk = pixkiln;

namespace {

constexpr const char* source = R"(
kernel void slope(PK_IMAGE(float, out), PK_IMAGE(const float, in)) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < out_width && y < out_height) PK_ROW(out, y)[x] = PK_ROW(in, y)[x + 1] - PK_ROW(in, y)[x];
})";

void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

}  // namespace

int main() try {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_int status = CL_SUCCESS;
  cl_context own_context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(own_context, device, 0, &status);
  check(status);
  std::array<float, 5> values{0, 1, 2, 3, 4};
  cl_mem buffer = clCreateBuffer(own_context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), &status);
  check(status);

  const pk::Context context = pk::adopt(own_context, queue);
  const pk::Image image = pk::wrap(buffer, {5, 1, 1, pk::Sample::f32}, {.stride = sizeof values}, context);
  const pk::Image curve = pk::expression("gain * a * a", {image}, {.scalars = {{"gain", 10}}});
  pk::Kernels kernels(context);
  kernels.add("slope", source);
  const pk::ExposedBuffer result(kernels.launch("slope", {4, 1, 1, pk::Sample::f32}, {curve}));

  std::array<float, 4> slopes{};
  check(clEnqueueReadBuffer(queue, result.buffer(), CL_TRUE, result.layout().offset, sizeof slopes,
                            slopes.data(), 0, nullptr, nullptr));
  for (const float slope : slopes) std::cout << slope << '\n';
  check(clReleaseMemObject(buffer));
  check(clReleaseCommandQueue(queue));
  check(clReleaseContext(own_context));
  return slopes == std::array<float, 4>{10, 30, 50, 70} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
