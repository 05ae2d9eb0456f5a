// The border to the modules for the rarer image formats, which are loaded on demand and link none of the
// core. They give rows as their library has them, and the core makes images of those.
#pragma once

#include <functional>

#include "base/modules.hpp"
#include "io/decoder.hpp"
#include "io/rows.hpp"

namespace pixkiln::io {

struct StoredPage {
  std::int64_t width = 0;
  std::int64_t height = 0;
  RowEncoding encoding{};
  std::optional<Resolution> resolution{};
  std::vector<std::uint8_t> icc_profile{};
  std::vector<std::uint8_t> exif{};
  std::vector<std::uint8_t> xmp{};
  /// The rows come upright, whatever the Exif block says.
  bool upright = false;
};

class RowReceiver {
 public:
  virtual ~RowReceiver() = default;
  /// Once, before the rows.
  virtual void start(const StoredPage& page) = 0;
  /// Once for each row, in any order.
  virtual void take(int y, const std::uint8_t* row) = 0;
};

/// Thread-safe. Throws BadFile.
class StoredPages {
 public:
  virtual ~StoredPages() = default;
  [[nodiscard]] virtual int pages() const { return 1; }
  /// Nothing if only decoding tells.
  [[nodiscard]] virtual std::optional<StoredPage> describe(int page) const = 0;
  virtual void decode(int page, RowReceiver& receiver) const = 0;
  /// As in Decoder.
  [[nodiscard]] virtual std::vector<std::string> omissions() const { return {}; }
};

struct StoredFile {
  /// They outlive the pages.
  Bytes bytes;
  /// These throw for what is past the limits.
  void (*check_size)(std::int64_t width, std::int64_t height);
  void (*check_pages)(std::size_t count);
  int cores = 1;
};

/// RGB or RGBA in u8.
struct PictureToEncode {
  PixelView pixels;
  Bytes icc_profile;
  Bytes exif;
  Bytes xmp;
  int quality = 0;
  bool lossless = false;
};

struct FormatModule {
  std::unique_ptr<StoredPages> (*open)(const StoredFile& file);
  /// Null if the format is only read.
  std::vector<std::uint8_t> (*encode)(const PictureToEncode& picture);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_FORMAT_MODULE pixkiln_format_module_1

/// The one such format that is in the core.
std::unique_ptr<StoredPages> bmp_pages(const StoredFile& file);

}  // namespace pixkiln::io
