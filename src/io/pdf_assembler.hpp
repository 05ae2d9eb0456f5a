// A PDF that holds more than images: text from OCR, or what it keeps of the PDFs among the inputs.
#pragma once

#include "io/encoder.hpp"
#include "io/pdf_module.hpp"

namespace pixkiln::io {

/// Takes the pages that were made, which wait in a temporary file until finish().
class PdfAssembler : public PageEncoder {
 public:
  explicit PdfAssembler(Output file) : file_(std::move(file)) {}

  /// In order, one for each page of the result and for each that is dropped. The entry for a left half is
  /// followed by that for the right one.
  void add_entry(PdfEntry added) { assembly_.entries.push_back(std::move(added)); }
  /// The pixels for the next entry that is `made`.
  void add(const CompressedPage& page) override;
  void finish() override;

 private:
  Output file_;
  PdfAssembly assembly_;
  Stream waiting_{nullptr, std::fclose};
  std::unique_ptr<PageEncoder> made_pages_;
};

/// Writes all pages of these PDFs, of which there must be some, as they are. Throws FileError.
void join_pdfs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

/// Whether this library wrote the file, as far as its first bytes show.
bool is_own_pdf(const std::filesystem::path& path);

}  // namespace pixkiln::io
