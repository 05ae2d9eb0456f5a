// The structure of Exif, which is that of a TIFF: directories of tags, some of which point to further ones.
#pragma once

#include <optional>
#include <vector>

#include "base/files.hpp"

namespace pixkiln::io {

enum class ExifType : std::uint16_t { text = 2, two_bytes = 3, four_bytes = 4, fraction = 5 };

struct ExifTag {
  static constexpr std::uint16_t photo_directory = 34665;
  static constexpr std::uint16_t gps_directory = 34853;
  static constexpr std::uint16_t interoperability_directory = 40965;

  std::uint16_t id = 0;
  ExifType type{};
  std::uint64_t count = 0;
  /// As they lie in the block that was read.
  Bytes values;
  bool big_endian = false;
  /// Where its entry starts in that block.
  std::size_t entry = 0;

  /// The first value, if that is an unsigned number.
  [[nodiscard]] std::optional<double> number() const;
};

using ExifDirectory = std::vector<ExifTag>;

/// Null if it is not there.
const ExifTag* find_tag(const ExifDirectory& directory, std::uint16_t id);

/// They refer to the bytes that they were read from.
struct ExifTags {
  ExifDirectory main;
  ExifDirectory photo;
  ExifDirectory gps;
  ExifDirectory interoperability;
  ExifDirectory thumbnail;
  /// Where the main directory's link to the thumbnail's lies, or 0.
  std::size_t thumbnail_link = 0;
};

/// Of a block or a file that starts with a TIFF header, from the directory at `start` or else the first. A
/// photo is still worth reading if its Exif is damaged, so tags that do not lie within the bytes are left
/// out.
ExifTags parse_exif(Bytes tiff, std::uint64_t start = 0);

/// Lays directories out in the host's byte order, for a place `origin` bytes after a TIFF header.
class ExifWriter {
 public:
  ExifWriter(std::uint64_t origin, bool big_tiff) : origin_(origin), word_(big_tiff ? 8 : 4) {}

  struct Link {
    std::uint16_t id = 0;
    /// 0 for none.
    std::uint64_t start = 0;
  };

  /// Where it starts, or 0 if it is empty. The `links` take the place of those that it had.
  std::uint64_t add(const ExifDirectory& directory, const std::vector<Link>& links = {});
  /// The same for the photo's directory, with the one that it points to.
  std::uint64_t add_photo(const ExifTags& tags);
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

 private:
  void put(std::uint64_t number, std::size_t size);
  void put_values(const ExifTag& tag);

  std::uint64_t origin_;
  std::size_t word_;
  std::vector<std::uint8_t> bytes_;
};

/// A block with these tags, without the thumbnail.
std::vector<std::uint8_t> exif_block_of(const ExifTags& tags);

}  // namespace pixkiln::io
