#include "io/exif_tags.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace pixkiln::io {
namespace {

constexpr std::uint64_t classic_tiff_version = 42;
constexpr std::uint64_t big_tiff_version = 43;
constexpr std::uint16_t offset_type = 13;
constexpr std::uint16_t eight_bytes_type = 16;
constexpr std::uint16_t big_offset_type = 18;
static_assert(std::endian::native == std::endian::little);

// 0 for a type that is not known.
std::size_t bytes_of_value(ExifType type) {
  constexpr std::array<std::size_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  // Exif 3's text in UTF-8.
  constexpr std::size_t unicode_type = 129;
  const auto index = static_cast<std::size_t>(type);
  return index < sizes.size() ? sizes[index] : static_cast<std::size_t>(index == unicode_type);
}

// A fraction is two numbers.
std::size_t bytes_of_number(ExifType type) {
  constexpr auto signed_fraction = static_cast<ExifType>(10);
  return type == ExifType::fraction || type == signed_fraction ? 4 : bytes_of_value(type);
}

std::uint64_t unsigned_of(Bytes bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8 | bytes[big_endian ? i : bytes.size() - 1 - i];
  return value;
}

bool is_link(const ExifTag& tag) {
  const auto type = static_cast<std::uint16_t>(tag.type);
  return tag.id == ExifTag::photo_directory || tag.id == ExifTag::gps_directory ||
         tag.id == ExifTag::interoperability_directory || type == offset_type || type == big_offset_type;
}

class ExifParser {
 public:
  explicit ExifParser(Bytes bytes)
      : bytes_(bytes),
        big_endian_(!bytes.empty() && bytes[0] == 'M'),
        word_(integer(2, 2) == big_tiff_version ? 8 : 4),
        unclaimed_(2 * bytes.size()) {}

  ExifTags parse(std::uint64_t start) {
    constexpr std::uint64_t twice = 0x101;
    if (integer(0, 2) != (big_endian_ ? 'M' : 'I') * twice ||
        (word_ == 4 && integer(2, 2) != classic_tiff_version))
      return {};
    if (start == 0) start = integer(word_, word_);
    ExifTags tags;
    tags.main = directory(start);
    if (tags.main.empty()) return tags;
    tags.photo = linked(tags.main, ExifTag::photo_directory);
    tags.gps = linked(tags.main, ExifTag::gps_directory);
    tags.interoperability = linked(tags.photo, ExifTag::interoperability_directory);
    const std::uint64_t link = start + count_bytes() + count_at(start) * entry_bytes();
    if (holds(link, word_)) {
      tags.thumbnail_link = link;
      tags.thumbnail = directory(integer(link, word_));
    }
    return tags;
  }

 private:
  [[nodiscard]] std::size_t count_bytes() const { return word_ == 8 ? 8 : 2; }
  [[nodiscard]] std::size_t entry_bytes() const { return 4 + 2 * word_; }
  [[nodiscard]] std::uint64_t count_at(std::uint64_t start) const {
    return std::min<std::uint64_t>(integer(start, count_bytes()), UINT16_MAX);
  }
  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t size) const {
    return offset <= bytes_.size() && size <= bytes_.size() - offset;
  }
  // 0 if it does not lie within the block.
  [[nodiscard]] std::uint64_t integer(std::uint64_t offset, std::size_t size) const {
    return holds(offset, size) ? unsigned_of(bytes_.subspan(offset, size), big_endian_) : 0;
  }

  // An entry is a tag, a type, a count, and a word that holds the values or else their offset.
  ExifDirectory directory(std::uint64_t start) {
    ExifDirectory tags;
    for (std::uint64_t index = 0; start != 0 && index < count_at(start); ++index) {
      const std::uint64_t entry = start + count_bytes() + index * entry_bytes();
      if (!holds(entry, entry_bytes())) break;
      const auto type = static_cast<ExifType>(integer(entry + 2, 2));
      const std::uint64_t count = integer(entry + 4, word_);
      const std::uint64_t size = std::min<std::uint64_t>(count, bytes_.size() + 1) * bytes_of_value(type);
      const std::uint64_t values = size <= word_ ? entry + 4 + word_ : integer(entry + 4 + word_, word_);
      if (size == 0 || !holds(values, size) || size > unclaimed_) continue;
      unclaimed_ -= size;
      tags.push_back({static_cast<std::uint16_t>(integer(entry, 2)), type, count,
                      bytes_.subspan(values, size), big_endian_, entry});
    }
    return tags;
  }

  ExifDirectory linked(const ExifDirectory& from, std::uint16_t id) {
    const ExifTag* link = find_tag(from, id);
    if (link == nullptr || link->count != 1) return {};
    return directory(unsigned_of(link->values, big_endian_));
  }

  Bytes bytes_;
  bool big_endian_;
  std::size_t word_;
  /// Tags may share their values, and each would get a copy of its own when they are written.
  std::uint64_t unclaimed_;
};

}  // namespace

std::optional<double> ExifTag::number() const {
  if (type < ExifType::two_bytes || type > ExifType::fraction) return std::nullopt;
  const auto first = static_cast<double>(unsigned_of(values.first(bytes_of_number(type)), big_endian));
  if (type != ExifType::fraction) return first;
  const std::uint64_t denominator = unsigned_of(values.subspan(4, 4), big_endian);
  return denominator == 0 ? std::nullopt : std::optional(first / static_cast<double>(denominator));
}

const ExifTag* find_tag(const ExifDirectory& directory, std::uint16_t id) {
  const auto found = std::ranges::find(directory, id, &ExifTag::id);
  return found == directory.end() ? nullptr : &*found;
}

ExifTags parse_exif(Bytes tiff, std::uint64_t start) {
  return ExifParser(tiff).parse(start);
}

void ExifWriter::put(std::uint64_t number, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) bytes_.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

void ExifWriter::put_values(const ExifTag& tag) {
  const auto unit = static_cast<std::ptrdiff_t>(bytes_of_number(tag.type));
  auto number = bytes_.insert(bytes_.end(), tag.values.begin(), tag.values.end());
  for (; tag.big_endian && number != bytes_.end(); number += unit) std::reverse(number, number + unit);
}

std::uint64_t ExifWriter::add(const ExifDirectory& directory, const std::vector<Link>& links) {
  ExifDirectory tags = directory;
  std::erase_if(tags, is_link);
  for (const Link& link : links) {
    if (link.start == 0) continue;
    tags.push_back({link.id, word_ == 8 ? static_cast<ExifType>(eight_bytes_type) : ExifType::four_bytes, 1,
                    Bytes(reinterpret_cast<const std::uint8_t*>(&link.start), word_)});
  }
  if (tags.empty()) return 0;
  std::ranges::stable_sort(tags, {}, &ExifTag::id);
  // Clang 14, which builds the fuzzers, cannot use the result of std::ranges::unique.
  const auto same_id = [](const ExifTag& a, const ExifTag& b) { return a.id == b.id; };
  tags.erase(std::unique(tags.begin(), tags.end(), same_id), tags.end());  // NOLINT(modernize-use-ranges)

  const auto next_even_place = [&] {
    put(0, (origin_ + bytes_.size()) % 2);
    return origin_ + bytes_.size();
  };
  std::vector<std::uint64_t> places;
  for (const ExifTag& tag : tags) {
    places.push_back(next_even_place());
    if (tag.values.size() > word_) put_values(tag);
  }
  const std::uint64_t start = next_even_place();
  put(tags.size(), word_ == 8 ? 8 : 2);
  for (std::size_t index = 0; index < tags.size(); ++index) {
    const ExifTag& tag = tags[index];
    put(tag.id, 2);
    put(static_cast<std::uint16_t>(tag.type), 2);
    put(tag.count, word_);
    if (tag.values.size() > word_) {
      put(places[index], word_);
    } else {
      put_values(tag);
      put(0, word_ - tag.values.size());
    }
  }
  put(0, word_);
  return start;
}

std::uint64_t ExifWriter::add_photo(const ExifTags& tags) {
  return add(tags.photo, {{ExifTag::interoperability_directory, add(tags.interoperability)}});
}

std::vector<std::uint8_t> exif_block_of(const ExifTags& tags) {
  constexpr std::size_t header_bytes = 8;
  ExifWriter writer(header_bytes, false);
  const std::vector<ExifWriter::Link> links{{ExifTag::photo_directory, writer.add_photo(tags)},
                                            {ExifTag::gps_directory, writer.add(tags.gps)}};
  const auto start = static_cast<std::uint32_t>(writer.add(tags.main, links));
  if (start == 0) return {};
  std::vector<std::uint8_t> block{'I', 'I', classic_tiff_version, 0, 0, 0, 0, 0};
  std::memcpy(&block[4], &start, sizeof start);
  block.insert(block.end(), writer.bytes().begin(), writer.bytes().end());
  return block;
}

}  // namespace pixkiln::io
