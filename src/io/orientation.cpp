#include "io/orientation.hpp"

#include <libexif/exif-data.h>
#include <oneapi/tbb/parallel_for.h>

#include <cstring>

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
  tbb::parallel_for(0, to.height, block, [&](int top) {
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
    const std::size_t size = pixel_bytes(stored);
    for_each_pixel(stored, turned.shape(), orientation, [&](Point from, Point to) {
      std::memcpy(turned.row(to.y) + to.x * size, image.row(from.y) + from.x * size, size);
    });
  }
  return turned;
}

int read_exif(Bytes exif, Metadata& metadata) {
  if (exif.empty()) return 1;
  std::vector<std::uint8_t> block{'E', 'x', 'i', 'f', 0, 0};
  block.insert(block.end(), exif.begin(), exif.end());
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new(), exif_data_unref);
  if (!data) throw std::bad_alloc();
  // It would make up the tags that are missing, a resolution of 72 among them.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), block.data(), block.size());

  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  const auto number = [&](ExifTag tag, double absent) -> double {
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], tag);
    if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return absent;
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
    if (entry->format == EXIF_FORMAT_LONG)
      return std::min<ExifLong>(exif_get_long(entry->data, order), max_side);
    if (entry->format != EXIF_FORMAT_RATIONAL) return absent;
    const ExifRational ratio = exif_get_rational(entry->data, order);
    return ratio.denominator == 0 ? absent
                                  : std::min<double>(1.0 * ratio.numerator / ratio.denominator, max_side);
  };
  if (!metadata.resolution) {
    metadata.resolution = resolution_in(static_cast<int>(number(EXIF_TAG_RESOLUTION_UNIT, 2)),
                                        number(EXIF_TAG_X_RESOLUTION, 0), number(EXIF_TAG_Y_RESOLUTION, 0));
  }
  return static_cast<int>(number(EXIF_TAG_ORIENTATION, 1));
}

std::optional<Resolution> resolution_in(int unit, double x, double y) {
  if (!(x > 0 && y > 0) || (unit != 2 && unit != 3)) return std::nullopt;
  return unit == 2 ? Resolution{x, y} : Resolution{x * 2.54, y * 2.54};
}

}  // namespace pixkiln::io
