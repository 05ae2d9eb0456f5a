// Sizes of samples and rows, and the padding that lets kernels work in whole vectors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/sample_types.hpp"

namespace pixkiln {

/// Rows are padded to this many pixels, the widest vector, so that no kernel has code for a row's tail.
inline constexpr int widest_span = 16;

/// Every buffer can be read this far past its end: the two vectors of four doubles that start in its
/// last pixel. What is read there never reaches a result.
inline constexpr std::size_t read_slack = 1024;

template <typename T>
constexpr T divide_up(T value, T unit) {
  return (value + unit - 1) / unit;
}

/// To a multiple of `unit`, for negative values too.
template <typename T>
constexpr T round_down(T value, T unit) {
  return value - (value % unit + unit) % unit;
}

template <typename T>
constexpr T round_up(T value, T unit) {
  return round_down(value + unit - 1, unit);
}

/// 1 for `bit`, which a kernel holds as a byte.
constexpr std::size_t sample_bytes(Sample type) {
  return facts_of(type).bytes;
}

/// What rows of this type are aligned to: a sample, or a word of bits.
std::size_t storage_unit(Sample type);
/// Bytes from the first pixel to the end of the last.
std::size_t extent(const Shape& shape, std::size_t stride);
std::size_t pixel_bytes(const Shape& shape);
std::size_t padded_stride(const Shape& shape);

constexpr bool is_float(Sample type) {
  return facts_of(type).kind == NumberKind::real;
}

constexpr bool has_alpha(const Shape& shape) {
  return shape.channels == 2 || shape.channels == 4;
}

constexpr int colour_channels(const Shape& shape) {
  return shape.channels < 3 ? 1 : 3;
}

constexpr Shape with_samples(Shape shape, int channels, Sample type) {
  return {shape.width, shape.height, channels, type};
}

constexpr Shape with_size(Shape shape, int width, int height) {
  return {width, height, shape.channels, shape.type};
}

/// The smallest rectangle that holds both.
constexpr Rect enclose(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

/// For a picture that keeps its true size and place while its pixels multiply by `x` and `y`.
Metadata scaled(Metadata metadata, double x, double y);

/// For a size that a file or an option asks for. Throws ArgumentError if it is empty or past limits().
void check_size(std::int64_t width, std::int64_t height);
/// Only against the fixed limits, since tables and tiles are images too.
void check_shape(const Shape& shape);
void check_view(const PixelView& pixels);

void copy_rows(const PixelView& from, void* to, std::size_t stride);
void clear_padding_bits(const Shape& shape, void* pixels, std::size_t stride);

/// Page-aligned memory with `read_slack` after it, to be released with std::free.
std::byte* allocate_shareable(std::size_t bytes);
/// How much of it there is.
std::size_t shareable_size(std::size_t bytes);

}  // namespace pixkiln
