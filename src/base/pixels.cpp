#include "pixkiln/pixels.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "base/layout.hpp"

namespace pixkiln {

std::string_view name(Sample type) {
  constexpr std::array<std::string_view, 8> names{"bit", "u8", "i8", "u16", "i16", "i32", "f32", "f64"};
  return names.at(static_cast<std::size_t>(type));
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
  memory_.reset(allocate_shareable(stride_ * shape.height));
}

HostImage::HostImage(const PixelView& pixels) : HostImage(pixels.shape) {
  check_view(pixels);
  copy_rows(pixels, memory_.get(), stride_);
}

}  // namespace pixkiln
