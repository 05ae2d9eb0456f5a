// Buffers that pass between pixkiln and its caller's OpenCL code.
#pragma once

#include "pixkiln/interop.hpp"
#include "runtime/device.hpp"

namespace pixkiln::runtime {

/// Its capacity is its whole size. Throws ArgumentError unless the device's kernels can read it.
BufferPtr borrow(Device& device, cl_mem buffer);

/// Valid for as long as the buffer is held.
cl_mem handle_of(Device& device, const BufferPtr& buffer);

}  // namespace pixkiln::runtime
