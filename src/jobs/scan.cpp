#include "pixkiln/scan.hpp"

#include <fmt/format.h>

#include <set>

#include "base/syntax.hpp"
#include "jobs/scan_plan.hpp"

namespace pixkiln {
namespace {

// Says what the user would not expect. A resolution is named once, since a whole batch may lack it.
class PageNotices {
 public:
  explicit PageNotices(const JobControl& control) : control_(control) {}

  void consider(const ScannedPage& page) {
    if (!control_.notice || !page.error.empty()) return;
    const auto& [resolution, assumed, skew] = page.facts;
    const std::string place = page.file.string() + (page.page > 1 ? fmt::format(", page {}", page.page) : "");
    if (assumed && resolutions_.insert(resolution->x).second) {
      control_.notice(fmt::format("{}: no plausible resolution is stated, so {} dpi is assumed; {} sets it",
                                  place, resolution->x, spell_option("dpi", "page.dpi")));
    }
    if (skew && !skew->degrees)
      control_.notice(
          fmt::format("{}: not straightened: no lines of text lie within the range of 15 degrees", place));
  }

 private:
  const JobControl& control_;
  std::set<double> resolutions_;
};

}  // namespace

std::string jobs::notice_of(const PassedOver& entry) {
  return fmt::format("{}: passed over: {}", entry.file.string(), entry.reason);
}

JobReport jobs::run_scan(const ScanPlan& plan, const ScanOptions& options, const Context& context,
                         const JobControl& control) {
  for (const PassedOver& entry : plan.passed_over) {
    if (control.notice) control.notice(notice_of(entry));
  }
  // Pages may have been added since, which a batch would have noticed.
  if (control.notice && !plan.batch && !plan.finished.empty() && plan.finished[0].inputs.size() > 1)
    control.notice(plan.finished[0].output.string() + " is there already, and is left as it is");
  PageNotices notices(control);
  const auto done = [&](const ScannedPage& page) {
    notices.consider(page);
    if (options.on_page) options.on_page(page);
  };
  const PageWork work{.process = [&](const Image& image) { return clean_page(image, options.page); },
                      .done = done,
                      .on_bad_file = plan.batch ? OnBadFile::skip_document : OnBadFile::stop,
                      .sets_resolution = options.page.dpi.has_value()};
  JobReport report = process_pages(plan.documents, work, context, control);
  report.passed_over = plan.passed_over;
  return report;
}

JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options, const Context& context, const JobControl& control) {
  return jobs::run_scan(jobs::plan_scan(inputs, output, options), options, context, control);
}

}  // namespace pixkiln
