// What a frame is made of, and how it reaches the device.
#include "pixkiln/frame.hpp"

#include <fmt/format.h>

#include "base/frame_layout.hpp"
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

void check_plane_count(const FrameFormat& format, std::size_t count) {
  if (count == format.plane_shapes().size()) return;
  throw ArgumentError(fmt::format("{} has {} planes, and {} were given", name(format.pixels),
                                  format.plane_shapes().size(), count));
}

}  // namespace

std::vector<Shape> FrameFormat::plane_shapes() const {
  check_size(width, height);
  const FrameLayout& layout = layout_of(pixels);
  const Shape whole{width, height, 1, layout.type()};
  const Shape chroma = with_size(whole, divide_up(width, layout.across), divide_up(height, layout.down));
  if (layout.family == ColourFamily::grey) return {whole};
  if (layout.interleaving == Interleaving::none) return {whole, chroma, chroma};
  const Shape interleaved = with_samples(chroma, static_cast<int>(layout.order.size()), layout.type());
  if (layout.interleaving == Interleaving::chroma) return {whole, interleaved};
  return {interleaved};
}

std::size_t FrameFormat::bytes() const {
  std::size_t total = 0;
  for (const Shape& plane : plane_shapes()) total += plane.row_bytes() * plane.height;
  return total;
}

Frame::Frame(const FrameFormat& format, std::vector<Image> planes)
    : format_(format), planes_(std::move(planes)) {
  check_plane_count(format, planes_.size());
  const std::vector<Shape> shapes = format.plane_shapes();
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (planes_[i].shape() == shapes[i]) continue;
    throw ArgumentError(fmt::format("plane {} of a {}x{} {} frame must be {}, and is {}", i, format.width,
                                    format.height, name(format.pixels), to_string(shapes[i]),
                                    to_string(planes_[i].shape())));
  }
}

Frame upload(const FrameFormat& format, std::span<const PlaneView> planes, const Context& context) {
  check_plane_count(format, planes.size());
  std::vector<Image> images;
  for (const Shape& shape : format.plane_shapes()) {
    const PlaneView& plane = planes[images.size()];
    images.push_back(upload(PixelView{shape, plane.data, plane.pitch}, context));
  }
  return {format, std::move(images)};
}

void download(const Frame& frame, std::span<const PlaneBuffer> planes) {
  check_plane_count(frame.format(), planes.size());
  for (std::size_t i = 0; i < planes.size(); ++i)
    check_view({frame.planes()[i].shape(), planes[i].data, planes[i].pitch});
  const std::vector<Download> downloads(frame.planes().begin(), frame.planes().end());
  for (std::size_t i = 0; i < planes.size(); ++i)
    copy_rows(downloads[i].pixels(), planes[i].data, planes[i].pitch);
}

FrameStaging::FrameStaging(const FrameFormat& format, Context context)
    : format_(format),
      context_(std::move(context)),
      sender_(std::make_shared<runtime::Sender>(context_.runtime(), format.bytes())) {}

std::span<std::byte> FrameStaging::bytes() {
  return sender_->host();
}

Frame FrameStaging::upload() {
  const runtime::BufferPtr buffer = sender_->send();
  std::vector<Image> planes;
  std::size_t offset = 0;
  for (const Shape& shape : format_.plane_shapes()) {
    planes.push_back(graph::from_surface(context_.runtime(), {buffer, shape, offset, shape.row_bytes()}));
    offset += shape.row_bytes() * shape.height;
  }
  return {format_, std::move(planes)};
}

}  // namespace pixkiln
