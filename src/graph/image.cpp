#include "pixkiln/image.hpp"

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {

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
  copy_rows(pixels, rows, stride);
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
  copy_rows(Download(image).pixels(), pixels, stride);
}

}  // namespace pixkiln
