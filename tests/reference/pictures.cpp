#include "tests/reference/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/layout.hpp"

namespace pixkiln::reference {
namespace {

// SplitMix64's finaliser.
std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

std::uint64_t random_at(std::uint64_t seed, std::uint64_t x, std::uint64_t y) {
  return scramble((seed + 1) * 0x9e3779b97f4a7c15 + (y << 24) + x);
}

template <typename Visit>
auto with_type(Sample type, Visit visit) {
  switch (type) {
    case Sample::i8:
      return visit(std::int8_t{});
    case Sample::u16:
      return visit(std::uint16_t{});
    case Sample::i16:
      return visit(std::int16_t{});
    case Sample::i32:
      return visit(std::int32_t{});
    case Sample::f32:
      return visit(float{});
    case Sample::f64:
      return visit(double{});
    default:
      return visit(std::uint8_t{});
  }
}

}  // namespace

double sample(const PixelView& pixels, int x, int y, int channel) {
  if (pixels.shape.type == Sample::bit) return pixels.row<std::uint32_t>(y)[x / 32] >> (31 - x % 32) & 1;
  return with_type(pixels.shape.type, [&]<typename T>(T) -> double {
    return pixels.row<T>(y)[x * pixels.shape.channels + channel];
  });
}

void set_sample(HostImage& image, int x, int y, int channel, double value) {
  if (image.shape().type == Sample::bit) {
    std::uint32_t& word = image.row<std::uint32_t>(y)[x / 32];
    const std::uint32_t bit = 0x80000000U >> (x % 32);
    word = value != 0 ? word | bit : word & ~bit;
    return;
  }
  with_type(image.shape().type, [&]<typename T>(T) {
    image.row<T>(y)[x * image.shape().channels + channel] = static_cast<T>(value);
  });
}

double saturate(double value, Sample type) {
  return with_type(type, [&]<typename T>(T) -> double {
    if constexpr (std::is_integral_v<T>) {
      value = std::isnan(value) ? 0
                                : std::clamp<double>(std::nearbyint(value), std::numeric_limits<T>::min(),
                                                     std::numeric_limits<T>::max());
    }
    return static_cast<T>(value);
  });
}

int mirror101(int i, int n) {
  while (n > 1 && (i < 0 || i >= n)) i = i < 0 ? -i : 2 * n - 2 - i;
  return n > 1 ? i : 0;
}

HostImage noise(const Shape& shape, std::uint64_t seed) {
  if (is_float(shape.type)) {
    return paint(shape, [&](int x, int y, int c) {
      return static_cast<double>(random_at(seed, 4 * x + c, y) >> 11) * 0x1p-53;
    });
  }
  HostImage image(shape);
  for (int y = 0; y < shape.height; ++y) {
    for (std::size_t at = 0; at < image.stride(); at += 4) {
      const std::uint64_t bits = random_at(seed, at, y);
      std::memcpy(image.row(y) + at, &bits, 4);
    }
  }
  return image;
}

HostImage page(const Shape& shape, std::uint64_t seed) {
  return paint({shape.width, shape.height, shape.channels}, [&](int x, int y, int c) {
    const bool ink = y / 4 % 12 < 7 && random_at(seed + 1, x / 3, y / 8) % 4 == 0;
    const auto grain = static_cast<int>(random_at(seed, 4 * x + c, y) % 1024);
    return ink ? 20 + grain % 64 : 236 - 9 * c + grain % 4 + grain / 256;
  });
}

HostImage photo(const Shape& shape, std::uint64_t seed) {
  const double white = is_float(shape.type) ? 1 : (shape.type == Sample::u16 ? 65535 : 255);
  const auto wave = [](std::uint64_t at, int period) {
    return std::abs(static_cast<double>(at % period) * 2 / period - 1);
  };
  return paint(shape, [&](int x, int y, int c) {
    const double smooth =
        wave(x + 2 * y + 40 * c + seed * 17, 211) + wave(3 * x + y + 70 * c + seed * 29, 467);
    return white * (0.45 * smooth + static_cast<double>(random_at(seed, 4 * x + c, y) % 1024) / 10240);
  });
}

PixelView part_of(const PixelView& pixels, const Rect& area) {
  const Shape before{area.x, 1, pixels.shape.channels, pixels.shape.type};
  return {{area.width, area.height, before.channels, before.type},
          pixels.row(area.y) + before.row_bytes(),
          pixels.stride};
}

std::string difference(const PixelView& actual, const PixelView& expected, double tolerance) {
  const Shape& shape = actual.shape;
  if (shape != expected.shape)
    return fmt::format("{} should be {}", to_string(shape), to_string(expected.shape));
  for (int y = 0; y < shape.height; ++y) {
    if (std::memcmp(actual.row(y), expected.row(y), shape.row_bytes()) == 0) continue;
    for (int at = 0; at < shape.width * shape.channels; ++at) {
      const int x = at / shape.channels;
      const double got = sample(actual, x, y, at % shape.channels);
      const double wanted = sample(expected, x, y, at % shape.channels);
      if (got == wanted || std::abs(got - wanted) <= tolerance || (std::isnan(got) && std::isnan(wanted)))
        continue;
      return fmt::format("{}: channel {} at {},{} is {} and should be {}", to_string(shape),
                         at % shape.channels, x, y, got, wanted);
    }
  }
  return {};
}

}  // namespace pixkiln::reference
