// Buffers that pass between pixkiln and its caller's OpenCL code.
#pragma once

#include "pixkiln/interop.hpp"
#include "runtime/device.hpp"

namespace pixkiln::runtime {

struct ForeignBuffer {
  BufferPtr buffer;
  std::size_t size = 0;
};

/// Throws ArgumentError unless the device's kernels can read it.
ForeignBuffer borrow(Device& device, cl_mem buffer);

cl_mem handle_of(const Buffer& buffer);

}  // namespace pixkiln::runtime
