#include "io/orientation.hpp"

#include <cmath>
#include <cstring>

#include "base/cores.hpp"
#include "base/layout.hpp"

namespace pixkiln::io {
namespace {

// Calls copy(from, to) for each pixel, in blocks, so that a turn stays within the cache.
template <typename Copy>
void for_each_pixel(const Shape& from, const Shape& to, int orientation, Copy copy) {
  constexpr int block = 64;
  const bool transposed = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  share_out(divide_up(to.height, block), [&](std::size_t band) {
    const int top = static_cast<int>(band) * block;
    for (int left = 0; left < to.width; left += block) {
      for (int y = top; y < std::min(top + block, to.height); ++y) {
        for (int x = left; x < std::min(left + block, to.width); ++x) {
          const Point at = transposed ? Point{y, x} : Point{x, y};
          copy(Point{mirror_x ? from.width - 1 - at.x : at.x, mirror_y ? from.height - 1 - at.y : at.y},
               Point{x, y});
        }
      }
    }
  });
}

}  // namespace

PageInfo upright(PageInfo page, int orientation) {
  if (orientation < 2 || orientation > 8) return page;
  if (orientation >= 5) {
    std::swap(page.shape.width, page.shape.height);
    if (auto& resolution = page.metadata.resolution) std::swap(resolution->x, resolution->y);
  }
  page.row_unit = page.shape.height;
  return page;
}

HostImage upright(HostImage image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const Shape& stored = image.shape();
  const PageInfo page = upright(PageInfo{stored, image.metadata}, orientation);
  HostImage turned(page.shape);
  turned.metadata = page.metadata;

  if (stored.type == Sample::bit) {
    std::memset(turned.row(0), 0, turned.stride() * turned.shape().height);
    for_each_pixel(stored, turned.shape(), orientation, [&](Point from, Point to) {
      const std::uint32_t ink = image.row<std::uint32_t>(from.y)[from.x / 32] >> (31 - from.x % 32) & 1;
      turned.row<std::uint32_t>(to.y)[to.x / 32] |= ink << (31 - to.x % 32);
    });
  } else {
    const auto copy_pixels_of = [&](auto size) {
      for_each_pixel(stored, turned.shape(), orientation, [&](Point from, Point to) {
        std::memcpy(turned.row(to.y) + to.x * size, image.row(from.y) + from.x * size, size);
      });
    };
    // Photos in portrait come here, and a size that is known spares a call for each pixel.
    constexpr std::integral_constant<std::size_t, 3> rgb;
    pixel_bytes(stored) == rgb ? copy_pixels_of(rgb) : copy_pixels_of(pixel_bytes(stored));
  }
  return turned;
}

double whole_per_inch(std::uint32_t per_metre) {
  const double whole = std::round(per_metre * metres_per_inch);
  return std::abs(whole / metres_per_inch - per_metre) < 1 ? whole : per_metre * metres_per_inch;
}

std::optional<Resolution> resolution_in(int unit, double x, double y) {
  if (!(x > 0 && y > 0) || (unit != 2 && unit != 3)) return std::nullopt;
  return unit == 2 ? Resolution{x, y} : Resolution{x * 2.54, y * 2.54};
}

}  // namespace pixkiln::io
