#include "jobs/options.hpp"
#include "ops/page/clean_page.hpp"

namespace pixkiln::jobs {
namespace {

void describe_scan(DeclaredOptions<ScanOptions>& declare) {
  declare.include(PIXKILN_FIELD(page), page::declared_options());
  declare.flag("skip_existing", &ScanOptions::skip_existing,
               "Leave outputs that are there already, to resume a batch");
  declare.text("ocr", &ScanOptions::ocr, "Make a PDF searchable, in Tesseract's languages: eng, or eng+deu")
      .command_line.placeholder = "LANG[+LANG]";
  declare
      .text("review", &ScanOptions::review,
            "Write an HTML file that shows each page before and after, doubtful ones first")
      .command_line.placeholder = "FILE.html";
}

template <Finding PageFacts::*step>
PageFact finding_of(std::string_view name) {
  return {name, "str | None", [](const PageFacts& page) {
            constexpr std::array<std::string_view, 4> words{"", "not needed", "done", "unsure"};
            return page.*step == Finding::not_asked ? PageFact::Value()
                                                    : words.at(static_cast<int>(page.*step));
          }};
}

PageFact::Value half_of(const PageFacts& page) {
  if (page.half == Half::whole) return {};
  return std::string_view(page.half == Half::left ? "left" : "right");
}

}  // namespace

const DeclaredOptions<ScanOptions>& scan_options() {
  static const auto declared = declare_job("scan", describe_scan);
  return declared;
}

const std::vector<PageFact>& page_facts() {
  using Value = PageFact::Value;
  static const std::vector<PageFact> facts{
      {"resolution", "float | None",
       [](const PageFacts& page) { return page.resolution ? Value(page.resolution->x) : Value(); }, true},
      {"resolution_assumed", "bool", [](const PageFacts& page) { return Value(page.resolution_assumed); },
       true},
      {"skew", "float | None",
       [](const PageFacts& page) {
         return page.skew && page.skew->degrees ? Value(*page.skew->degrees) : Value();
       },
       true},
      {"confidence", "float | None",
       [](const PageFacts& page) { return page.skew ? Value(page.skew->confidence) : Value(); }, true},
      {"picture_lost", "bool", [](const PageFacts& page) { return Value(page.picture_lost); }},
      {"marks_dropped", "int", [](const PageFacts& page) { return Value(page.marks_dropped); }},
      finding_of<&PageFacts::crop>("crop"),
      finding_of<&PageFacts::upright>("upright"),
      {"turned", "int", [](const PageFacts& page) { return Value(page.turned); }},
      finding_of<&PageFacts::split>("split"),
      {"half", "str | None", half_of},
      finding_of<&PageFacts::dewarp>("dewarp"),
      {"bend", "float", [](const PageFacts& page) { return Value(page.bend); }},
      finding_of<&PageFacts::drop_blank>("drop_blank"),
      {"blank", "bool", [](const PageFacts& page) { return Value(page.blank); }},
      {"doubtful", "bool", [](const PageFacts& page) { return Value(page.is_doubtful()); }}};
  return facts;
}

}  // namespace pixkiln::jobs
