// Fits an image to an output's format on the device, and encodes it.
#pragma once

#include <variant>

#include "io/formats.hpp"

namespace pixkiln::files {

/// Throws ArgumentError.
void check_options(const WriteOptions& options);

/// The image in a type and with channels that the format holds. Throws ArgumentError, which starts with the
/// file's `name`, where only the user can say how to get there.
Image fitted(const Image& image, const io::Capacity& capacity, std::string_view name);

/// A page on its way to the host.
struct DownloadedPage {
  Download download;
  Metadata metadata;
};

/// As far as it can be encoded before its turn comes.
using ReadyPage = std::variant<DownloadedPage, io::CompressedPage>;

/// Where pages go. The const functions are thread-safe.
class PageWriter {
 public:
  /// Throws ArgumentError for an unknown extension or wrong options. Touches no file.
  PageWriter(std::filesystem::path path, const WriteOptions& options);

  [[nodiscard]] const io::Format& format() const { return *format_; }
  /// Throws ArgumentError if the format has only one page.
  void require_pages() const;
  /// Waits for the device.
  [[nodiscard]] DownloadedPage fetch(const Image& image) const;
  [[nodiscard]] ReadyPage compress(DownloadedPage page) const;

  /// The first page opens the file, and `expected_pages` is then a guess at how many there will be.
  void add(const ReadyPage& page, std::size_t expected_pages = 1);
  void commit();
  /// Leaves nothing behind, as destruction does.
  void discard();

 private:
  std::filesystem::path path_;
  WriteOptions options_;
  const io::Format* format_;
  std::unique_ptr<OutputFile> file_;
  /// Null for a format of one page.
  std::unique_ptr<io::PageEncoder> pages_;
};

}  // namespace pixkiln::files
