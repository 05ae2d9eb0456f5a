#include "pixkiln/image.hpp"

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

// One core alone does not fill the memory's bandwidth, nor fault new pages in as fast.
void copy_on_all_cores(const PixelView& from, void* to, std::size_t stride) {
  constexpr std::size_t share_bytes = 512 << 10;
  const Shape& shape = from.shape;
  const auto rows = static_cast<int>(divide_up(share_bytes, shape.row_bytes()));
  share_out(divide_up(shape.height, rows), [&](std::size_t number) {
    const int top = static_cast<int>(number) * rows;
    copy_rows({with_size(shape, shape.width, std::min(rows, shape.height - top)), from.row(top), from.stride},
              static_cast<std::byte*>(to) + stride * top, stride);
  });
}

}  // namespace

Image::Image(std::shared_ptr<graph::Node> node, Metadata metadata)
    : node_(std::move(node)), metadata_(std::move(metadata)) {
  metadata_.alpha = metadata_.alpha && has_alpha(node_->shape);
}

const Shape& Image::shape() const {
  return node_->shape;
}

Context Image::context() const {
  return Context(node_->device);
}

void Image::evaluate() const {
  graph::evaluate(*this);
}

Image upload(const PixelView& pixels, const Context& context) {
  check_view(pixels);
  const std::size_t stride = padded_stride(pixels.shape);
  runtime::Sender sender(context.runtime(), stride * pixels.shape.height);
  std::byte* rows = sender.host().data();
  copy_on_all_cores(pixels, rows, stride);
  clear_padding_bits(pixels.shape, rows, stride);
  return graph::from_surface(context.runtime(), {sender.send(), pixels.shape, 0, stride});
}

Image upload(HostImage pixels, const Context& context) {
  const auto owner = std::make_shared<HostImage>(std::move(pixels));
  const std::span bytes(owner->row<std::byte>(0), owner->stride() * owner->shape().height);
  clear_padding_bits(owner->shape(), bytes.data(), owner->stride());
  return graph::from_surface(
      context.runtime(),
      {runtime::hand_to_device(*context.runtime(), bytes, owner), owner->shape(), 0, owner->stride()},
      owner->metadata);
}

Download::Download(const Image& image) : shape_(image.shape()) {
  graph::Surface surface = graph::evaluate(image);
  // All bytes from the first pixel to the last travel, which a narrow view is not worth.
  const bool sparse = shape_.height > 1 && surface.stride > 2 * padded_stride(shape_);
  // The pixels must last, whatever becomes of memory that was wrapped.
  if (surface.shares_words || sparse || surface.buffer->borrowed)
    surface = graph::evaluate(graph::copy_of(image));
  stride_ = surface.stride;
  receiver_ = std::make_shared<runtime::Receiver>(image.node()->device, surface.buffer, surface.offset,
                                                  extent(shape_, stride_));
}

PixelView Download::pixels() const {
  return {shape_, receiver_->host(), stride_};
}

HostImage download(const Image& image) {
  HostImage pixels(Download(image).pixels());
  pixels.metadata = image.metadata();
  return pixels;
}

void download(const Image& image, void* pixels, std::size_t stride) {
  check_view({image.shape(), pixels, stride});
  copy_on_all_cores(Download(image).pixels(), pixels, stride);
}

}  // namespace pixkiln
