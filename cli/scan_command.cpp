#include <cmath>

#include "commands.hpp"
#include "flags.hpp"
#include "jobs/options.hpp"
#include "jobs/scan_plan.hpp"
#include "pixkiln/scan.hpp"
#include "report_lines.hpp"

namespace pixkiln::cli {
namespace {

struct ScanFlags {
  ScanOptions options;
  std::string report;
};

nlohmann::ordered_json report_line(const ScannedPage& page) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
  nlohmann::ordered_json line{{"file", page.file.string()}, {"page", page.page}};
  if (page.error.empty()) {
    for (const jobs::PageFact& fact : jobs::page_facts()) {
      const jobs::PageFact::Value value = fact.of(page.facts);
      auto& entry = line[std::string(fact.name)];
      if (const auto* number = std::get_if<double>(&value)) entry = rounded(*number);
      if (const auto* count = std::get_if<int>(&value)) entry = *count;
      if (const auto* flag = std::get_if<bool>(&value)) entry = *flag;
      if (const auto* word = std::get_if<std::string_view>(&value)) entry = *word;
    }
  } else {
    line["error"] = page.error;
  }
  return line;
}

JobReport scan_with_report(const Call& call, ScanFlags flags, const Context& context,
                           const JobControl& control) {
  const jobs::ScanPlan plan = jobs::plan_scan(call.inputs(), call.output, flags.options);
  jobs::check_report(plan, flags.report);
  ReportLines report(flags.report, flags.options.skip_existing, plan.passed_over);
  flags.options.on_page = [&](const ScannedPage& page) { report.add(report_line(page)); };
  return report.during([&] { return jobs::run_scan(plan, flags.options, context, control); });
}

int run_scan(const Call& call, const ScanFlags& flags) {
  constexpr double milliseconds_a_megapixel = 30;
  return run_job(call.common, "pages", JobSize{call.inputs(), milliseconds_a_megapixel},
                 [&](const Context& context, const JobControl& control) {
                   if (!flags.report.empty()) return scan_with_report(call, flags, context, control);
                   return scan(call.inputs(), call.output, flags.options, context, control);
                 });
}

}  // namespace

void add_scan(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "scan", "Turn scans and photos into pages that OCR reads");
  const auto flags = std::make_shared<ScanFlags>();
  command->add_option("IN", call.words, "Images, PDFs, or folders of them")->required();
  command->add_option("-o,--output", call.output, "One .tif or .pdf with all pages, or a folder: out/")
      ->required();
  add_flags(*command, jobs::scan_options(), flags->options);
  command->add_option("--report", flags->report, "Write a line of JSON for each page; - is standard output")
      ->type_name("FILE");
  add_limits(*command, call, {"pixels", "pages"});
  command->callback([&call, flags] { call.status = run_scan(call, *flags); });
}

}  // namespace pixkiln::cli
