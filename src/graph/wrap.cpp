// Images of memory that is not ours, and the other way round.
#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"
#include "runtime/foreign.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

constexpr std::size_t longest_stride = std::numeric_limits<int>::max();

Image foreign_image(const Context& context, runtime::BufferPtr buffer, const Shape& shape,
                    const BufferLayout& layout, bool tight) {
  graph::Surface surface{std::move(buffer), shape, layout.offset, layout.stride};
  surface.shares_words = shape.type == Sample::bit && shape.width % 32 != 0;
  surface.tight = tight;
  return graph::from_surface(context.runtime(), std::move(surface));
}

}  // namespace

Image wrap(const PixelView& pixels, const Context& context) {
  check_view(pixels);
  const auto address = reinterpret_cast<std::uintptr_t>(pixels.data);
  if ((address | pixels.stride) % storage_unit(pixels.shape.type) != 0 || pixels.stride > longest_stride)
    return upload(pixels, context);
  const auto [buffer, offset] = runtime::share_with_device(
      *context.runtime(), {static_cast<const std::byte*>(pixels.data), extent(pixels.shape, pixels.stride)});
  if (!buffer) return upload(pixels, context);
  return foreign_image(context, buffer, pixels.shape, {offset, pixels.stride}, true);
}

Image wrap(cl_mem buffer, const Shape& shape, const BufferLayout& layout, const Context& context) {
  const runtime::BufferPtr borrowed = runtime::borrow(*context.runtime(), buffer);
  const std::size_t size = borrowed->capacity;
  check_view({shape, buffer, layout.stride});
  if ((layout.offset | layout.stride) % storage_unit(shape.type) != 0) {
    throw ArgumentError(fmt::format("wrap: offset {} and stride {} must be multiples of {} bytes for {}",
                                    layout.offset, layout.stride, storage_unit(shape.type),
                                    name(shape.type)));
  }
  if (shape.height > 1 && layout.stride > longest_stride && layout.stride <= size)
    throw ArgumentError(
        fmt::format("wrap: the stride is {}, and may be {} at most", layout.stride, longest_stride));
  if (layout.offset > size || (shape.height > 1 && layout.stride > size) ||
      extent(shape, layout.stride) > size - layout.offset) {
    throw ArgumentError(fmt::format("wrap: {} at offset {} with stride {} does not fit a buffer of {} bytes",
                                    to_string(shape), layout.offset, layout.stride, size));
  }
  return foreign_image(context, borrowed, shape, layout,
                       size - layout.offset - extent(shape, layout.stride) < read_slack);
}

ExposedBuffer::ExposedBuffer(const Image& image) : image_(graph::in_whole_words(image)) {
  const graph::Surface surface = graph::evaluate(image_);
  buffer_ = runtime::handle_of(graph::device_of(image_), surface.buffer);
  layout_ = {surface.offset, surface.stride};
}

}  // namespace pixkiln
