#pragma once

#include "pixkiln/pixels.hpp"
#include "runtime/device.hpp"

namespace pixkiln::graph {

enum class Packing { interleaved, planar };

/// Where an image's pixels lie in a buffer. As an argument it fills a kernel's INPUT or OUTPUT.
struct Surface {
  runtime::BufferPtr buffer;
  Shape shape;
  std::size_t offset = 0;
  std::size_t stride = 0;
  /// 0 where channels are interleaved.
  std::size_t plane_stride = 0;
  /// Of a view of bits: where in its word a row starts, and whether its words hold other pixels too.
  int first_bit = 0;
  bool shares_words = false;
  /// The caller's buffer, which may end with the last pixel. Loaders then read no further than a row.
  bool tight = false;
  /// What a task has to tell the kernel after it, beside pixels.
  std::shared_ptr<const void> attachment{};

  [[nodiscard]] bool is_planar() const { return plane_stride != 0; }
  /// Every span of `lanes` pixels can be moved as aligned vectors.
  [[nodiscard]] bool is_aligned(int lanes) const;
  [[nodiscard]] Surface view(const Rect& area) const;
  /// Some of the channels of a planar surface.
  [[nodiscard]] Surface planes(int first, int count = 1) const;

  /// A kernel's `NAME_at`.
  [[nodiscard]] std::array<std::uint64_t, 4> place() const {
    return {offset, stride, plane_stride, static_cast<std::uint64_t>(first_bit)};
  }
  void append_to(runtime::Arguments& arguments) const;
};

/// With padded rows and undefined content. A planar surface may have more than four channels.
Surface allocate(runtime::Device& device, const Shape& shape, Packing packing = Packing::interleaved);
Surface allocate_zeroed(runtime::Device& device, const Shape& shape, Packing packing = Packing::interleaved);

}  // namespace pixkiln::graph
