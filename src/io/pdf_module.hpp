// The border to the module that holds qpdf and Poppler, which is loaded on demand and links none of the core.
#pragma once

#include <functional>
#include <vector>

#include "base/modules.hpp"
#include "io/decoder.hpp"

namespace pixkiln::io {

enum class PdfContent {
  empty,
  /// Images, with at most hidden text and a stamp in the margin.
  scan,
  /// Real text or drawings.
  typeset,
};

struct PdfPageFacts {
  PdfContent content = PdfContent::empty;
  /// Text that can be searched and not seen, as OCR leaves it.
  bool has_text_layer = false;
  /// Links, form fields or notes.
  bool has_annotations = false;
};

/// Whether form fields and notes are painted into a page's pixels.
enum class Annotations { painted, left_out };

/// A page's pixels as they are stored, before `orientation` is applied.
struct PdfPixels {
  int width = 0;
  int height = 0;
  /// 1 or 3.
  int channels = 1;
  /// Of a sample: 1 or 8. Black is 0.
  int bits = 8;
  /// As in Exif.
  int orientation = 1;
  Resolution resolution{};
  /// Whether `bytes` is a JPEG file. Otherwise it is rows that each start at a whole byte.
  bool is_jpeg = false;
  std::string bytes{};
};

/// An open PDF. Thread-safe. Throws BadFile.
class PdfInput {
 public:
  virtual ~PdfInput() = default;
  [[nodiscard]] virtual int pages() const = 0;
  [[nodiscard]] virtual bool is_signed() const = 0;
  [[nodiscard]] virtual PdfPageFacts facts(int page) const = 0;
  [[nodiscard]] virtual PdfPixels pixels(int page, Annotations annotations) const = 0;
};

/// A file's content, and what the module needs of the core to read it.
struct PdfSource {
  /// Valid for as long as `forget` lives.
  Bytes bytes;
  /// Gives back the memory of the bytes that were read so far. They can still be read again.
  std::function<void()> forget;
  /// These throw for what is past the limits.
  void (*check_size)(std::int64_t width, std::int64_t height);
  void (*check_pages)(std::size_t count);
};

/// What one page of a job's input, or one half of it, becomes in a PDF.
struct PdfEntry {
  enum class Fate { copied, made, dropped };
  enum class Side { whole, left, right };

  Fate fate = Fate::made;
  /// Null if the input is not a PDF.
  std::shared_ptr<PdfInput> input{};
  std::string input_name{};
  int input_page = 0;
  bool keeps_text_layer = false;
  /// Clockwise, by quarters, in degrees.
  int turned = 0;
  Side side = Side::whole;
  /// A PDF of one page, whose invisible text is stretched over this one. May be empty.
  std::string text{};
};

struct PdfAssembly {
  std::vector<PdfEntry> entries{};
  /// A PDF with a page for each entry that is `made`, in their order. Null if there is none.
  std::FILE* made_pages = nullptr;
  std::function<void(std::string_view)> write{};
};

/// A comment near the start of an assembled PDF, by which it is known as a result.
inline constexpr std::string_view assembled_pdf_mark = "% Written by pixkiln\n";

struct PdfModule {
  std::shared_ptr<PdfInput> (*open)(PdfSource source);
  /// Writes the first PDF among the inputs with these pages for its own. It changes the inputs, which are of
  /// no use afterwards. Throws FileError for an input that is damaged, and BadFile for any other cause.
  void (*assemble)(const PdfAssembly& assembly);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_PDF_MODULE pixkiln_pdf_module_1

/// Throws FileError, which starts with `need`, if the module cannot be loaded.
inline PdfModule pdf_module(const std::string& need) {
  constexpr Module pdf{.name = "pdf",
                       .entry = PIXKILN_QUOTE(PIXKILN_PDF_MODULE),
                       .run_packages = "qpdf, and libpoppler-cpp-dev for Poppler's C++ library",
                       .build_packages = "libqpdf-dev and libpoppler-cpp-dev"};
  return *static_cast<const PdfModule*>(load_module(pdf, need));
}

}  // namespace pixkiln::io
