#include "base/layout.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/system.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

std::size_t storage_unit(Sample type) {
  return type == Sample::bit ? sizeof(std::uint32_t) : sample_bytes(type);
}

std::size_t extent(const Shape& shape, std::size_t stride) {
  return stride * (shape.height - 1) + shape.row_bytes();
}

std::size_t pixel_bytes(const Shape& shape) {
  return sample_bytes(shape.type) * shape.channels;
}

std::size_t padded_stride(const Shape& shape) {
  return with_size(shape, round_up(shape.width, widest_span), 1).row_bytes();
}

Metadata scaled(Metadata metadata, double x, double y) {
  const auto place = [](double value) {
    return static_cast<int>(std::clamp<double>(std::round(value), -max_position, max_position));
  };
  if (auto& resolution = metadata.resolution) *resolution = {resolution->x * x, resolution->y * y};
  if (auto& position = metadata.position) *position = {place(position->x * x), place(position->y * y)};
  return metadata;
}

void check_shape(const Shape& shape) {
  const std::int64_t width = shape.width;
  const std::int64_t height = shape.height;
  if (width < 1 || height < 1) {
    throw ArgumentError(fmt::format("an image of {}x{} has no pixels", width, height));
  }
  if (width > max_side || height > max_side || width * height > max_pixels) {
    throw ArgumentError(
        fmt::format("an image of {}x{} is past the fixed limit of {} pixels a side and {} in all", width,
                    height, max_side, max_pixels));
  }
  if (shape.channels < 1 || shape.channels > (shape.type == Sample::bit ? 1 : 4)) {
    throw ArgumentError(
        fmt::format("{} is no image: channels run from 1 to 4, and bits have one", to_string(shape)));
  }
}

void check_view(const PixelView& pixels) {
  check_shape(pixels.shape);
  if (pixels.data == nullptr) throw ArgumentError("the pointer to the pixels is null");
  if (pixels.stride < pixels.shape.row_bytes()) {
    throw ArgumentError(fmt::format("a stride of {} bytes is less than the {} in a row of {}", pixels.stride,
                                    pixels.shape.row_bytes(), to_string(pixels.shape)));
  }
}

void copy_rows(const PixelView& from, void* to, std::size_t stride) {
  const std::size_t bytes = from.shape.row_bytes();
  for (int y = 0; y < from.shape.height; ++y) {
    std::memcpy(static_cast<std::byte*>(to) + stride * y, from.row(y), bytes);
  }
}

void clear_padding_bits(const Shape& shape, void* pixels, std::size_t stride) {
  if (shape.type != Sample::bit || shape.width % 32 == 0) return;
  const std::uint32_t kept = ~(~std::uint32_t{0} >> (shape.width % 32));
  for (int y = 0; y < shape.height; ++y) {
    reinterpret_cast<std::uint32_t*>(static_cast<std::byte*>(pixels) + stride * y)[shape.width / 32] &= kept;
  }
}

std::size_t shareable_size(std::size_t bytes) {
  return round_up<std::size_t>(bytes + read_slack, 64);
}

std::byte* allocate_shareable(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : page;
  const std::size_t size = round_up(shareable_size(bytes), alignment);
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  // Faulting in small pages costs more than most kernels.
  if (alignment == huge_page) prefer_huge_pages(memory, size);
  return static_cast<std::byte*>(memory);
}

}  // namespace pixkiln
