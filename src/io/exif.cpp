// The few tags of Exif that pixkiln needs. They all lie in the first directory of a small TIFF structure.
#include <algorithm>

#include "base/layout.hpp"
#include "io/orientation.hpp"

namespace pixkiln::io {
namespace {

class ExifBlock {
 public:
  enum Tag : std::uint16_t {
    orientation = 274,
    x_resolution = 282,
    y_resolution = 283,
    resolution_unit = 296
  };

  explicit ExifBlock(Bytes bytes) : bytes_(bytes), big_endian_(!bytes.empty() && bytes[0] == 'M') {}

  /// The tag's first value. A photo is still worth reading if its Exif is damaged, so that gives nothing.
  [[nodiscard]] std::optional<double> number(Tag tag) const {
    constexpr std::uint32_t little_endian_mark = 'I' * 0x101;
    constexpr std::uint32_t big_endian_mark = 'M' * 0x101;
    constexpr std::uint32_t tiff_version = 42;
    constexpr std::uint64_t entry_bytes = 12;
    if (integer(0, 2) != (big_endian_ ? big_endian_mark : little_endian_mark) ||
        integer(2, 2) != tiff_version)
      return std::nullopt;
    const std::uint64_t directory = integer(4, 4);
    for (std::uint32_t index = 0; index < integer(directory, 2); ++index) {
      const std::uint64_t entry = directory + 2 + index * entry_bytes;
      if (entry + entry_bytes > bytes_.size()) break;
      if (integer(entry, 2) == tag) return first_value(entry);
    }
    return std::nullopt;
  }

 private:
  /// 0 if it does not lie within the block.
  [[nodiscard]] std::uint32_t integer(std::uint64_t offset, std::size_t size) const {
    if (offset + size > bytes_.size()) return 0;
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
      value = value << 8 | bytes_[offset + (big_endian_ ? i : size - 1 - i)];
    return value;
  }

  // An entry is a tag, a type, a count, and four bytes that hold the values or else their offset.
  [[nodiscard]] std::optional<double> first_value(std::uint64_t entry) const {
    enum Type : std::uint32_t { short_type = 3, long_type = 4, rational_type = 5 };
    const std::uint32_t type = integer(entry + 2, 2);
    const std::uint64_t count = integer(entry + 4, 4);
    if (type < short_type || type > rational_type) return std::nullopt;
    const std::size_t size = type == short_type ? 2 : type == long_type ? 4 : 8;
    const std::uint64_t values = count * size <= 4 ? entry + 8 : integer(entry + 8, 4);
    if (count == 0 || values + size > bytes_.size()) return std::nullopt;
    if (type != rational_type) return integer(values, size);
    const std::uint32_t denominator = integer(values + 4, 4);
    if (denominator == 0) return std::nullopt;
    return static_cast<double>(integer(values, 4)) / denominator;
  }

  Bytes bytes_;
  bool big_endian_;
};

}  // namespace

int read_exif(Bytes exif, Metadata& metadata) {
  constexpr int inches = 2;
  constexpr int as_stored = 1;
  const ExifBlock block(exif);
  const auto number = [&](ExifBlock::Tag tag, double absent) {
    return std::min<double>(block.number(tag).value_or(absent), max_side);
  };
  if (!metadata.resolution) {
    metadata.resolution =
        resolution_in(static_cast<int>(number(ExifBlock::resolution_unit, inches)),
                      number(ExifBlock::x_resolution, 0), number(ExifBlock::y_resolution, 0));
  }
  return static_cast<int>(number(ExifBlock::orientation, as_stored));
}

}  // namespace pixkiln::io
