#include "jobs/options.hpp"
#include "ops/page/clean_page.hpp"

namespace pixkiln::jobs {
namespace {

void describe_scan(DeclaredOptions<ScanOptions>& declare) {
  declare.include(PIXKILN_FIELD(page), page::declared_options());
  declare.flag("skip_existing", &ScanOptions::skip_existing,
               "Leave outputs that are there already, to resume a batch");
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
       [](const PageFacts& page) { return page.resolution ? Value(page.resolution->x) : Value(); }},
      {"resolution_assumed", "bool", [](const PageFacts& page) { return Value(page.resolution_assumed); }},
      {"skew", "float | None",
       [](const PageFacts& page) {
         return page.skew && page.skew->degrees ? Value(*page.skew->degrees) : Value();
       }},
      {"confidence", "float | None",
       [](const PageFacts& page) { return page.skew ? Value(page.skew->confidence) : Value(); }}};
  return facts;
}

}  // namespace pixkiln::jobs
