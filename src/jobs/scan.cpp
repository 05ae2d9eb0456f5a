#include "pixkiln/scan.hpp"

#include <fmt/format.h>

#include <set>

#include "base/syntax.hpp"
#include "jobs/scan_plan.hpp"
#include "jobs/scan_text.hpp"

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
    tell_geometry(place, page.facts);
    if (page.facts.picture_lost) {
      control_.notice(fmt::format("{}: black and white ruins a picture on this page; {} or {} keeps it",
                                  place, spell_flag("colour", "page.colour"),
                                  spell_flag("keep_grey", "page.keep_grey")));
    }
    if (const int marks = page.facts.marks_dropped; marks > 0) {
      control_.notice(fmt::format(
          "{}: {} of a letter's size {} dropped in doubt; {} keeps such marks", place,
          marks == 1 ? "1 faint mark" : fmt::format("{} faint marks", marks), marks == 1 ? "was" : "were",
          spell({"--despeckle off", "despeckle=\"off\"", "page.despeckle = Despeckle::off"})));
    }
  }

 private:
  void tell_geometry(const std::string& place, const PageFacts& facts) const {
    const std::string_view half = facts.half == Half::whole  ? ""
                                  : facts.half == Half::left ? ", left half"
                                                             : ", right half";
    const auto tell = [&](bool applies, std::string_view what) {
      if (applies) control_.notice(fmt::format("{}{}: {}", place, half, what));
    };
    tell(facts.blank, "left out: it is blank");
    if (facts.blank) return;
    tell(facts.crop == Finding::unsure, "not cropped: no sheet with clear edges holds all the text");
    tell(facts.upright == Finding::unsure, "not turned: too little Latin text tells which way is up");
    tell(facts.split == Finding::unsure, "not split: it may be a spread, or two columns on one sheet");
    tell(facts.dewarp == Finding::unsure, "not dewarped: its lines follow no one curve");
    tell(facts.drop_blank == Finding::unsure, "kept, though it is nearly blank");
  }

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
  const PageWork work{
      .process = [&](const Image& image) { return page::render_pages(image, plan.page); },
      .done = done,
      .on_bad_file = plan.batch ? OnBadFile::skip_document : OnBadFile::stop,
      .sets_resolution = options.page.dpi.has_value(),
      .drops_blank = page::wants(plan.page, &PageOptions::drop_blank),
      .ocr = options.ocr.empty() ? nullptr : start_ocr(options.ocr),
      .review = plan.review.empty() ? nullptr : std::make_unique<Review>(plan.review, options.skip_existing)};
  JobReport report = process_pages(plan.documents, work, context, control);
  if (work.review) work.review->commit();
  report.passed_over = plan.passed_over;
  return report;
}

JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options, const Context& context, const JobControl& control) {
  return jobs::run_scan(jobs::plan_scan(inputs, output, options), options, context, control);
}

}  // namespace pixkiln
