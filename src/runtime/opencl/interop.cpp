#include "pixkiln/interop.hpp"

#include "runtime/foreign.hpp"
#include "runtime/opencl/driver.hpp"

namespace pixkiln {

using runtime::opencl::query;

Context adopt(cl_context context, cl_command_queue queue, const ContextOptions& options) {
  if (context == nullptr || queue == nullptr) throw ArgumentError("adopt: the context or the queue is null");
  runtime::note_opencl_started();
  const cl::CommandQueue theirs(queue, true);
  if (query<CL_QUEUE_CONTEXT>(theirs)() != context)
    throw ArgumentError("adopt: the queue belongs to another context");
  if ((query<CL_QUEUE_PROPERTIES>(theirs) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw ArgumentError("adopt: the queue runs out of order; give one that runs in order");
  }
  const DeviceInfo device = runtime::opencl::describe(query<CL_QUEUE_DEVICE>(theirs));
  if (!device.usable)
    throw DeviceError("adopt: the kernels need a little-endian device with OpenCL C 1.2, unlike " +
                      device.name);
  auto driver = std::make_unique<runtime::opencl::Driver>(cl::Context(context, true), theirs, device, options,
                                                          runtime::TestSettings{});
  return Context(std::make_shared<runtime::Device>(
      runtime::OpenedDevice{{device, "adopted from the caller"}, std::move(driver)}, options));
}

cl_context opencl_context(const Context& context) {
  return context.runtime()->backend().driver().queues().context();
}

cl_command_queue opencl_queue(const Context& context) {
  return context.runtime()->backend().driver().queues().compute();
}

runtime::BufferPtr runtime::borrow(Device& device, cl_mem buffer) {
  if (buffer == nullptr) throw ArgumentError("wrap: the buffer is null");
  const cl::Buffer theirs(buffer, true);
  if (query<CL_MEM_CONTEXT>(theirs)() != device.backend().driver().queues().context()) {
    throw ArgumentError("wrap: the buffer belongs to another OpenCL context; adopt() that one");
  }
  if (query<CL_MEM_TYPE>(theirs) != CL_MEM_OBJECT_BUFFER ||
      (query<CL_MEM_FLAGS>(theirs) & CL_MEM_WRITE_ONLY) != 0) {
    throw ArgumentError("wrap: this is not a buffer that kernels may read");
  }
  const auto borrowed = std::make_shared<opencl::DriverBuffer>(theirs);
  borrowed->capacity = query<CL_MEM_SIZE>(theirs);
  borrowed->borrowed = true;
  return device.backend().from_driver(borrowed);
}

cl_mem runtime::handle_of(Device& device, const BufferPtr& buffer) {
  return opencl::as_drivers(*device.backend().to_driver(buffer)).memory();
}

}  // namespace pixkiln
