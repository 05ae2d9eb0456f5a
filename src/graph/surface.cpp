#include "graph/surface.hpp"

#include "base/layout.hpp"

namespace pixkiln::graph {
namespace {

std::size_t total_bytes(const Surface& surface) {
  return surface.is_planar() ? surface.plane_stride * surface.shape.channels
                             : surface.stride * surface.shape.height;
}

}  // namespace

bool Surface::is_aligned(int lanes) const {
  return (offset | stride | plane_stride) % (sample_bytes(shape.type) * lanes) == 0;
}

Surface Surface::view(const Rect& area) const {
  Surface part = *this;
  part.shape = with_size(shape, area.width, area.height);
  part.offset += stride * area.y;
  if (shape.type == Sample::bit) {
    part.offset += static_cast<std::size_t>(first_bit + area.x) / 32 * 4;
    part.first_bit = (first_bit + area.x) % 32;
    part.shares_words = shares_words || area.width != shape.width;
  } else {
    part.offset += (is_planar() ? sample_bytes(shape.type) : pixel_bytes(shape)) * area.x;
  }
  return part;
}

Surface Surface::planes(int first, int count) const {
  Surface part = *this;
  part.shape.channels = count;
  part.offset += plane_stride * first;
  if (count == 1) part.plane_stride = 0;
  return part;
}

void Surface::append_to(runtime::Arguments& arguments) const {
  arguments.add(buffer, place());
}

Surface allocate(runtime::Device& device, const Shape& shape, Packing packing) {
  const bool planar = packing == Packing::planar && shape.channels > 1;
  const std::size_t stride = padded_stride(planar ? with_samples(shape, 1, shape.type) : shape);
  Surface surface{nullptr, shape, 0, stride, planar ? stride * shape.height : 0};
  surface.buffer = device.allocate(total_bytes(surface));
  return surface;
}

Surface allocate_zeroed(runtime::Device& device, const Shape& shape, Packing packing) {
  Surface surface = allocate(device, shape, packing);
  device.zero(surface.buffer, total_bytes(surface));
  return surface;
}

}  // namespace pixkiln::graph
