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
  declare.flag("colour", &PageOptions::colour,
               "Even out the paper, and leave inks, tints and pictures their colours");
  declare.choice("despeckle", &PageOptions::despeckle, "How readily small and faint marks are taken for dirt",
                 {"off", "normal", "strong"});
  declare.flag("auto", PIXKILN_FIELD(automatic),
               "Crop, turn upright, split, dewarp and drop blank pages; scan also keeps colour");
  declare.flag("crop", &PageOptions::crop,
               "Find the sheet on a desk or a scanner's bed, and undo perspective");
  declare.flag("upright", &PageOptions::upright, "Turn pages by quarters, so that Latin text stands upright");
  declare.flag("split", &PageOptions::split, "Cut a spread at its gutter, into two pages");
  declare.flag("dewarp", &PageOptions::dewarp, "Flatten a curved page by its lines of text and its rules");
  declare.flag("drop_blank", &PageOptions::drop_blank, "Leave out empty pages");
}

}  // namespace

Binarization parse_binarization(std::string_view name) {
  return static_cast<Binarization>(find_name("threshold", name, binarization_names));
}

bool PageFacts::is_doubtful() const {
  const std::array steps{crop, upright, split, dewarp, drop_blank};
  return std::ranges::count(steps, Finding::unsure) > 0 || (skew && !skew->degrees) || picture_lost ||
         marks_dropped > 0;
}

const DeclaredOptions<PageOptions>& page::declared_options() {
  static const auto declared = declare_job("clean_page", describe_page_options);
  return declared;
}

void page::check_options(const PageOptions& options) {
  declared_options().check(options);
  if (keeps_colour(options) && options.keep_grey) {
    throw ArgumentError(fmt::format("a page is either in colour or grey; leave out {} or {}",
                                    spell_flag("colour"), spell_flag("keep_grey")));
  }
  if (options.threshold == Binarization::automatic) return;
  if (options.keep_grey) {
    throw ArgumentError(fmt::format("a page that keeps its grey is not thresholded; leave out {} or {}",
                                    spell_flag("keep_grey"), spell_option("threshold")));
  }
  if (keeps_colour(options)) {
    throw ArgumentError(fmt::format("a page that keeps its colour is not thresholded; leave out {} or {}",
                                    spell_flag("colour"), spell_option("threshold")));
  }
  if (options.despeckle != Despeckle::normal) {
    throw ArgumentError(
        fmt::format("otsu and sauvola give Tesseract's bits, which are not despeckled; leave out {} or {}",
                    spell_option("despeckle"), spell_option("threshold")));
  }
}

}  // namespace pixkiln
