#include "jobs/scan_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/syntax.hpp"
#include "base/text.hpp"
#include "io/pdf_module.hpp"

namespace pixkiln::jobs {
namespace {

std::string ocr_need() {
  return spell_option("ocr") + " is given";
}

// Such as "eng", "chi_sim" or "script/Latin". The data named "osd" only tells how a page is turned.
bool is_language_name(std::string_view name) {
  return !name.empty() && name != "osd" &&
         lowercase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-./") == std::string::npos;
}

std::string package_of_language(const std::string& language) {
  // Debian names these by a script's code, and Tesseract by its name.
  if (language.starts_with("script/")) return "tesseract-ocr-script-*";
  std::string package = "tesseract-ocr-" + lowercase(language);
  std::ranges::replace(package, '_', '-');
  return package;
}

}  // namespace

void check_ocr(const std::string& languages) {
  std::vector<std::string> names;
  for (const std::string_view name : split_text(languages, '+')) names.emplace_back(name);
  if (!std::ranges::all_of(names, is_language_name)) {
    throw ArgumentError(
        fmt::format("{} takes languages as Tesseract names them, such as eng or eng+deu, not '{}'",
                    spell_option("ocr"), languages));
  }
  const io::OcrModule module = io::ocr_module(ocr_need());
  io::pdf_module(ocr_need());
  const std::vector<std::string> missing = module.missing_languages(names);
  if (missing.empty()) return;
  std::vector<std::string> packages(missing.size());
  std::ranges::transform(missing, packages.begin(), package_of_language);
  throw FileError(
      fmt::format("{}: Tesseract has no data for this language. Install the package {}, or set "
                  "TESSDATA_PREFIX to the folder "
                  "that has {}.traineddata",
                  fmt::join(missing, "+"), fmt::join(packages, " and "), missing[0]));
}

std::unique_ptr<io::TextReader> start_ocr(const std::string& languages) {
  return io::ocr_module(ocr_need()).start(languages);
}

}  // namespace pixkiln::jobs
