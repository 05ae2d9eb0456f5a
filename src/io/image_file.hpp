#pragma once

#include "io/decoder.hpp"

namespace pixkiln::io {

/// For messages: the file's name, with the page if it has several.
std::string page_name(const std::string& file, int page, int pages);

/// An input in any format that can be read. Its errors are FileErrors that name the file and the page.
/// Thread-safe. Copies share the file.
class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& path);
  /// For a caller that opens it only once.
  static ImageFile of_file_or_pipe(const std::filesystem::path& path);
  ImageFile(std::string name, Input content);
  ImageFile(std::string name, std::shared_ptr<const Decoder> decoder);

  [[nodiscard]] const std::shared_ptr<const Decoder>& decoder() const { return decoder_; }
  [[nodiscard]] int pages() const { return decoder_->pages(); }
  [[nodiscard]] std::string name_of(int page) const { return page_name(name_, page, pages()); }

  /// As in Decoder.
  [[nodiscard]] PageInfo describe(int page) const;
  [[nodiscard]] HostImage decode(int page, const ReadOptions& options = {}) const;
  [[nodiscard]] Palette palette(int page) const;
  [[nodiscard]] HostImage decode_rows(int page, int top, int count) const;
  [[nodiscard]] std::optional<CodedJpeg> coded_jpeg() const;
  /// Decoder::omissions(), each after the file's name.
  [[nodiscard]] std::vector<std::string> notices() const;
  /// Throws FileError if `output` is this very file, and would lack something that is not read of it.
  void check_conversion_in_place(int page, const std::filesystem::path& output) const;

 private:
  void check_page(int page) const;

  std::string name_;
  std::shared_ptr<const Decoder> decoder_;
};

}  // namespace pixkiln::io
