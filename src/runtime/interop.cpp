#include "pixkiln/interop.hpp"

#include "pixkiln/error.hpp"
#include "runtime/device_state.hpp"
#include "runtime/foreign.hpp"

namespace pixkiln {

Context adopt(cl_context context, cl_command_queue queue, const ContextOptions& options) {
  if (context == nullptr || queue == nullptr) throw ArgumentError("adopt: the context or the queue is null");
  const cl::CommandQueue theirs(queue, true);
  if (runtime::query<CL_QUEUE_CONTEXT>(theirs)() != context)
    throw ArgumentError("adopt: the queue belongs to another context");
  if ((runtime::query<CL_QUEUE_PROPERTIES>(theirs) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw ArgumentError("adopt: the queue runs out of order; give one that runs in order");
  }
  const runtime::Opened opened{
      {runtime::describe(runtime::query<CL_QUEUE_DEVICE>(theirs)), "adopted from the caller"},
      cl::Context(context, true),
      theirs};
  return Context(std::make_shared<runtime::Device>(opened, options));
}

cl_context opencl_context(const Context& context) {
  return context.runtime()->state().queues.context();
}

cl_command_queue opencl_queue(const Context& context) {
  return context.runtime()->state().queues.compute();
}

runtime::ForeignBuffer runtime::borrow(Device& device, cl_mem buffer) {
  if (buffer == nullptr) throw ArgumentError("wrap: the buffer is null");
  const cl::Buffer theirs(buffer, true);
  if (query<CL_MEM_CONTEXT>(theirs)() != device.state().queues.context()) {
    throw ArgumentError("wrap: the buffer belongs to another OpenCL context; adopt() that one");
  }
  if (query<CL_MEM_TYPE>(theirs) != CL_MEM_OBJECT_BUFFER ||
      (query<CL_MEM_FLAGS>(theirs) & CL_MEM_WRITE_ONLY) != 0) {
    throw ArgumentError("wrap: this is not a buffer that kernels may read");
  }
  const std::size_t size = query<CL_MEM_SIZE>(theirs);
  return {std::make_shared<Buffer>(Buffer{.memory = theirs, .capacity = size}), size};
}

cl_mem runtime::handle_of(const Buffer& buffer) {
  return buffer.memory();
}

}  // namespace pixkiln
