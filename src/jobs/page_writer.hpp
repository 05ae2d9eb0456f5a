// Fits an image to an output's format on the device, and encodes it.
#pragma once

#include <optional>
#include <variant>

#include "io/pdf_writer.hpp"
#include "io/tiff_encoder.hpp"

namespace pixkiln::jobs {

enum class FileType { tiff, pdf, png, jpeg, exr, pbm, pgm, ppm, pnm };

/// By extension, in any letter case.
std::optional<FileType> file_type(const std::filesystem::path& path);

/// A page on its way to the host.
struct DownloadedPage {
  Download download;
  Metadata metadata;
};

/// As far as it can be encoded before its turn comes.
using ReadyPage = std::variant<DownloadedPage, io::TiffPage, io::PdfPage>;

/// Where pages go. The const functions are thread-safe.
class PageWriter {
 public:
  /// Throws ArgumentError for an unknown extension or wrong options. Touches no file.
  PageWriter(std::filesystem::path path, const WriteOptions& options);

  /// Throws ArgumentError if the format has only one page.
  void require_pages() const;
  /// Waits for the device.
  [[nodiscard]] DownloadedPage fetch(const Image& image) const;
  [[nodiscard]] ReadyPage compress(DownloadedPage page) const;

  /// Lets a folder that cannot be written show before any work. add() does this otherwise.
  void open(std::size_t expected_pages = 1);
  void add(const ReadyPage& page);
  void commit();
  /// Leaves nothing behind, as destruction does.
  void discard();

 private:
  [[nodiscard]] Image fit(const Image& image) const;

  std::filesystem::path path_;
  WriteOptions options_;
  FileType type_ = FileType::tiff;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<io::TiffWriter> tiff_;
  std::unique_ptr<io::PdfWriter> pdf_;
};

}  // namespace pixkiln::jobs
