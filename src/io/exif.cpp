#include "io/exif.hpp"

#include <algorithm>
#include <cmath>

#include "base/layout.hpp"
#include "io/orientation.hpp"

namespace pixkiln::io {
namespace {

namespace tag {
constexpr std::uint16_t width = 256;
constexpr std::uint16_t height = 257;
constexpr std::uint16_t description = 270;
constexpr std::uint16_t make = 271;
constexpr std::uint16_t model = 272;
constexpr std::uint16_t first_strip = 273;
constexpr std::uint16_t orientation = 274;
constexpr std::uint16_t first_strip_bytes = 279;
constexpr std::uint16_t x_resolution = 282;
constexpr std::uint16_t y_resolution = 283;
constexpr std::uint16_t resolution_unit = 296;
constexpr std::uint16_t artist = 315;
constexpr std::uint16_t jpeg = 513;
constexpr std::uint16_t jpeg_bytes = 514;
constexpr std::uint16_t copyright = 33432;
constexpr std::uint16_t pixels_across = 40962;
constexpr std::uint16_t pixels_down = 40963;
}  // namespace tag

constexpr int unit_of_inches = 2;
constexpr int as_stored = 1;

double number_in(const ExifDirectory& directory, std::uint16_t id, double absent) {
  const ExifTag* found = find_tag(directory, id);
  return found != nullptr ? found->number().value_or(absent) : absent;
}

// A copy of a block, in which values are changed where they lie.
class ExifEditor {
 public:
  explicit ExifEditor(Bytes block)
      : tags(parse_exif(block)), original_(block), copy_(block.begin(), block.end()) {}

  // A tag that is missing stays so.
  void set(const ExifDirectory& directory, std::uint16_t id, double value) {
    const ExifTag* found = find_tag(directory, id);
    if (found == nullptr || found->count != 1 || found->number().value_or(value) == value) return;
    const std::size_t at = found->values.data() - original_.data();
    if (found->type == ExifType::fraction) {
      constexpr std::uint32_t thousandths = 1000;
      put(at, std::lround(std::min<double>(value, max_side) * thousandths), 4);
      put(at + 4, thousandths, 4);
    } else if (found->type == ExifType::two_bytes && value <= UINT16_MAX) {
      put(at, std::lround(value), 2);
    } else {
      put(found->entry + 2, static_cast<std::uint16_t>(ExifType::four_bytes), 2);
      put(at, std::lround(value), 4);
    }
  }

  void drop_thumbnail() {
    if (tags.thumbnail.empty()) return;
    put(tags.thumbnail_link, 0, 4);
    for (const auto& [start_tag, size_tag] :
         {std::pair{tag::jpeg, tag::jpeg_bytes}, {tag::first_strip, tag::first_strip_bytes}}) {
      const auto start = static_cast<std::size_t>(number_in(tags.thumbnail, start_tag, 0));
      const auto size = static_cast<std::size_t>(number_in(tags.thumbnail, size_tag, 0));
      // Before the link, it would lie in the main directory.
      if (start <= tags.thumbnail_link || start >= copy_.size() || size == 0) continue;
      if (size >= copy_.size() - start) return copy_.resize(start);
      std::fill_n(&copy_[start], size, 0);
    }
  }

  std::vector<std::uint8_t> take() { return std::move(copy_); }

  const ExifTags tags;

 private:
  void put(std::size_t at, std::uint64_t number, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i)
      copy_[at + i] = static_cast<std::uint8_t>(number >> 8 * (original_[0] == 'M' ? size - 1 - i : i));
  }

  Bytes original_;
  std::vector<std::uint8_t> copy_;
};

}  // namespace

int read_exif(Bytes exif, Metadata& metadata) {
  if (text_of(exif).starts_with(exif_label)) exif = exif.subspan(exif_label.size());
  ExifEditor block(exif);
  const ExifDirectory& main = block.tags.main;
  if (main.empty()) return as_stored;
  const auto number = [&](std::uint16_t id, double absent) {
    return std::min<double>(number_in(main, id, absent), max_side);
  };
  if (!metadata.resolution) {
    metadata.resolution = resolution_in(static_cast<int>(number(tag::resolution_unit, unit_of_inches)),
                                        number(tag::x_resolution, 0), number(tag::y_resolution, 0));
  }
  block.set(main, tag::orientation, as_stored);
  metadata.exif = std::make_shared<std::vector<std::uint8_t>>(block.take());
  return static_cast<int>(number(tag::orientation, as_stored));
}

void read_exif_of_tiff(Bytes file, std::uint64_t start, Metadata& metadata) {
  ExifTags tags = parse_exif(file, start);
  const auto has = [&](std::uint16_t id) { return find_tag(tags.main, id) != nullptr; };
  if (tags.photo.empty() && tags.gps.empty() &&
      std::ranges::none_of(std::array{tag::make, tag::model, tag::artist, tag::copyright}, has))
    return;
  // Outside photos, the description often says how the pages make a stack, which would no longer be true.
  std::erase_if(tags.main, [&](const ExifTag& each) {
    return std::ranges::count(exif_text_tags, each.id) == 0 ||
           (each.id == tag::description && tags.photo.empty());
  });
  metadata.exif = std::make_shared<std::vector<std::uint8_t>>(exif_block_of(tags));
}

void read_xmp(Bytes xmp, Metadata& metadata) {
  while (!xmp.empty() && xmp.back() == 0) xmp = xmp.first(xmp.size() - 1);
  if (xmp.empty()) return;
  std::vector<std::uint8_t> packet(xmp.begin(), xmp.end());
  // As an attribute or as an element.
  constexpr std::string_view name = "tiff:Orientation";
  const std::string_view text = text_of(xmp);
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t value = text.find_first_not_of(" \t\r\n=\"'>", at + name.size());
    if (value != std::string_view::npos && value > at + name.size() && text[value] >= '2' &&
        text[value] <= '8')
      packet[value] = '1';
  }
  metadata.xmp = std::make_shared<std::vector<std::uint8_t>>(std::move(packet));
}

std::vector<std::uint8_t> exif_to_write(const Metadata& metadata, const Shape& shape) {
  if (!metadata.exif) return {};
  ExifEditor block(*metadata.exif);
  const ExifTags& tags = block.tags;
  if (tags.main.empty()) return {};
  block.set(tags.main, tag::width, shape.width);
  block.set(tags.main, tag::height, shape.height);
  block.set(tags.photo, tag::pixels_across, shape.width);
  block.set(tags.photo, tag::pixels_down, shape.height);
  if (const auto& resolution = metadata.resolution) {
    block.set(tags.main, tag::resolution_unit, unit_of_inches);
    block.set(tags.main, tag::x_resolution, resolution->x);
    block.set(tags.main, tag::y_resolution, resolution->y);
  }
  block.drop_thumbnail();
  return block.take();
}

}  // namespace pixkiln::io
