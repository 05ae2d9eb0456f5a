#include "pixkiln/scan.hpp"

#include <fmt/format.h>

#include <set>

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
      control_.notice(
          fmt::format("{}: no plausible resolution is stated, so {} dpi is assumed; --dpi sets it", place,
                      resolution->x));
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

JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options, const Context& context, const JobControl& control) {
  const std::vector<jobs::Document> documents = jobs::plan_scan(inputs, output, options);
  PageNotices notices(control);
  const auto done = [&](const ScannedPage& page) {
    notices.consider(page);
    if (options.on_page) options.on_page(page);
  };
  return jobs::process_pages(
      documents,
      {[&](const Image& image) { return clean_page(image, options.page); }, done,
       jobs::is_batch(output) ? jobs::OnBadFile::skip_document : jobs::OnBadFile::stop},
      context, control);
}

}  // namespace pixkiln
