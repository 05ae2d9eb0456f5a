// The border to the module that holds Tesseract, which is loaded on demand and links none of the core.
#pragma once

#include <functional>
#include <vector>

#include "base/modules.hpp"
#include "io/decoder.hpp"

namespace pixkiln::io {

/// Thread-safe. Each call works on one core.
class TextReader {
 public:
  virtual ~TextReader() = default;
  /// Of bits, or of grey in u8: a PDF of one page, with nothing but the words, invisible and in their places.
  /// Throws BadFile, and also once `cancelled` gives true. That is asked before each word, and may be empty.
  [[nodiscard]] virtual std::string read(const PixelView& page, int dpi, std::function<bool()> cancelled) = 0;
};

struct OcrModule {
  /// Those of the languages whose data is not installed, or cannot be loaded.
  std::vector<std::string> (*missing_languages)(const std::vector<std::string>& languages);
  /// Takes them as Tesseract does: "eng+deu".
  std::unique_ptr<TextReader> (*start)(const std::string& languages);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_OCR_MODULE pixkiln_ocr_module_1

/// Throws FileError, which starts with `need`, if the module cannot be loaded.
inline OcrModule ocr_module(const std::string& need) {
  constexpr Module ocr{.name = "ocr",
                       .entry = PIXKILN_QUOTE(PIXKILN_OCR_MODULE),
                       .run_packages = "tesseract-ocr",
                       .build_packages = "libtesseract-dev and libleptonica-dev"};
  return *static_cast<const OcrModule*>(load_module(ocr, need));
}

}  // namespace pixkiln::io
