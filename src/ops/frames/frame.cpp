// What a frame is made of, and how it reaches the device.
#include "pixkiln/frame.hpp"

#include <fmt/core.h>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

constexpr std::array<std::string_view, 2> format_names{"yuv420p", "nv12"};

void check_plane_count(const FrameFormat& format, std::size_t count) {
  if (count == format.plane_shapes().size()) return;
  throw ArgumentError(fmt::format("{} has {} planes, and {} were given", name(format.pixels),
                                  format.plane_shapes().size(), count));
}

}  // namespace

std::string_view name(PixelFormat format) {
  return format_names.at(static_cast<std::size_t>(format));
}

PixelFormat parse_pixel_format(std::string_view name) {
  if (lowercase(name) == "i420") return PixelFormat::yuv420p;
  return static_cast<PixelFormat>(find_name("pixel format", name, format_names));
}

std::vector<Shape> FrameFormat::plane_shapes() const {
  check_size(width, height);
  const Shape chroma{divide_up(width, 2), divide_up(height, 2), pixels == PixelFormat::nv12 ? 2 : 1};
  if (pixels == PixelFormat::nv12) return {{width, height}, chroma};
  return {{width, height}, chroma, chroma};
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
