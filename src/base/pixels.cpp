#include "pixkiln/pixels.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/layout.hpp"

namespace pixkiln {

std::string_view name(Sample type) {
  return facts_of(type).name;
}

std::size_t Shape::row_bytes() const {
  if (type == Sample::bit) return divide_up<std::size_t>(width, 32) * 4;
  return pixel_bytes(*this) * width;
}

std::string to_string(const Shape& shape) {
  return fmt::format("{}x{} {} with {} channel{}", shape.width, shape.height, name(shape.type),
                     shape.channels, shape.channels == 1 ? "" : "s");
}

HostImage::HostImage(const Shape& shape) : shape_(shape), stride_(0), memory_(nullptr, std::free) {
  check_shape(shape);
  stride_ = padded_stride(shape);
  // A byte more for each row lets a PNG be inflated where its pixels will be.
  memory_.reset(allocate_shareable((stride_ + 1) * shape.height));
}

HostImage::HostImage(const PixelView& pixels) : HostImage(pixels.shape) {
  check_view(pixels);
  copy_rows(pixels, memory_.get(), stride_);
}

}  // namespace pixkiln
