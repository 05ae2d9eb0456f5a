// Sharing a device and its buffers with OpenCL code of your own. Nothing here copies pixels.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include "pixkiln/image.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// A context whose kernels join your in-order `queue`, so that its work and yours need no other ordering.
/// Both handles are retained. `options.device` is not used.
Context adopt(cl_context context, cl_command_queue queue, const ContextOptions& options = {});

/// Valid while the context is open; retain them for longer.
cl_context opencl_context(const Context& context);
cl_command_queue opencl_queue(const Context& context);

/// Where pixels lie in a buffer, in bytes. Both are multiples of the size of a sample, or of 4 for bits.
struct BufferLayout {
  std::size_t offset = 0;
  std::size_t stride = 0;
};

/// An image of your buffer, which is retained and never written. Images are lazy: leave the pixels as they
/// are until all that you make of it has been evaluated.
Image wrap(cl_mem buffer, const Shape& shape, const BufferLayout& layout, const Context& context);

/// An image's own buffer, to read from the context's queue. Making one starts the image's work. Keep it
/// until your commands are queued, since the buffer may be lent out again after that.
class ExposedBuffer {
 public:
  explicit ExposedBuffer(const Image& image);

  [[nodiscard]] cl_mem buffer() const { return buffer_; }
  [[nodiscard]] const BufferLayout& layout() const { return layout_; }

 private:
  Image image_;
  cl_mem buffer_ = nullptr;
  BufferLayout layout_;
};

}  // namespace pixkiln
#pragma GCC visibility pop
