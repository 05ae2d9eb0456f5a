#include <fmt/format.h>

#include "base/syntax.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

constexpr std::array<std::string_view, 3> binarization_names{"auto", "otsu", "sauvola"};

void describe_page_options(DeclaredOptions<PageOptions>& declare) {
  constexpr double most_dpi = 100000;
  declare.choice("threshold", &PageOptions::threshold,
                 "auto cleans the page; otsu and sauvola give Tesseract's bits",
                 {binarization_names.begin(), binarization_names.end()});
  declare.flag("deskew", &PageOptions::deskew, "Straighten pages. By default only the auto threshold does");
  declare.flag("remove_lines", &PageOptions::remove_lines, "Take out the rules of tables and forms");
  declare.flag("keep_grey", &PageOptions::keep_grey,
               "Give the flattened, straightened page without thresholding");
  declare.number("dpi", &PageOptions::dpi, "The resolution to use instead of the input's", 1, most_dpi);
}

}  // namespace

Binarization parse_binarization(std::string_view name) {
  return static_cast<Binarization>(find_name("threshold", name, binarization_names));
}

const DeclaredOptions<PageOptions>& page::declared_options() {
  static const auto declared = declare_job("clean_page", describe_page_options);
  return declared;
}

void page::check_options(const PageOptions& options) {
  declared_options().check(options);
  if (options.keep_grey && options.threshold != Binarization::automatic) {
    throw ArgumentError(fmt::format("a page that keeps its grey is not thresholded; leave out {} or {}",
                                    spell_flag("keep_grey"), spell_option("threshold")));
  }
}

}  // namespace pixkiln
