// Fits an image to an output's format on the device, and encodes it.
#pragma once

#include <variant>

#include "io/formats.hpp"
#include "io/pdf_assembler.hpp"
#include "ops/page/layers.hpp"

namespace pixkiln::files {

/// Throws ArgumentError.
void check_options(const WriteOptions& options);

/// The image in a type and with channels that the format holds. Throws ArgumentError, which starts with the
/// file's `name`, where only the user can say how to get there.
Image fitted(const Image& image, const io::Capacity& capacity, std::string_view name);

struct DownloadedLayer {
  Download download;
  io::LayerPlace place;
};

struct DownloadedLayers {
  /// Of the whole page.
  Shape shape;
  std::vector<DownloadedLayer> layers{};
};

/// A page on its way to the host.
struct DownloadedPage {
  std::variant<Download, DownloadedLayers> content;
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
  /// The same, but in layers if the page has parts and the format holds layers.
  [[nodiscard]] DownloadedPage fetch(const page::RenderedPage& rendered) const;
  [[nodiscard]] ReadyPage compress(DownloadedPage page) const;

  /// The first page opens the file, and `expected_pages` is then a guess at how many there will be.
  void add(const ReadyPage& page, std::size_t expected_pages = 1);
  /// For a PDF that holds more than images: what the next page is. If there are any, each add() follows one.
  void add_entry(io::PdfEntry added);
  void commit();
  /// In place of add() and commit(): the content of a file with just this page. The path is only its name.
  [[nodiscard]] std::vector<std::uint8_t> in_memory(DownloadedPage page);
  /// Leaves nothing behind, as destruction does.
  void discard();

 private:
  /// Opens the file if need be.
  io::Output output();
  void end_pages();

  std::filesystem::path path_;
  WriteOptions options_;
  const io::Format* format_;
  std::unique_ptr<OutputFile> file_;
  /// For a format that seeks, on its way to a pipe.
  Stream waiting_{nullptr, std::fclose};
  std::unique_ptr<io::MemoryStream> memory_;
  /// Null for a format of one page.
  std::unique_ptr<io::PageEncoder> pages_;
};

}  // namespace pixkiln::files
