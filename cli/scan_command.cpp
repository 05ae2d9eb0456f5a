#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/files.hpp"
#include "commands.hpp"
#include "flags.hpp"
#include "jobs/options.hpp"
#include "jobs/scan_plan.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/scan.hpp"

namespace pixkiln::cli {
namespace {

struct ScanFlags {
  ScanOptions options;
  std::string report;
};

std::string report_line(const ScannedPage& page, const std::vector<PassedOver>& passed_over) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
  nlohmann::ordered_json line{{"file", page.file.string()}, {"page", page.page}};
  if (page.error.empty()) {
    for (const jobs::PageFact& fact : jobs::page_facts()) {
      const jobs::PageFact::Value value = fact.of(page.facts);
      auto& entry = line[std::string(fact.name)];
      if (const auto* number = std::get_if<double>(&value)) entry = rounded(*number);
      if (const auto* flag = std::get_if<bool>(&value)) entry = *flag;
    }
  } else {
    line["error"] = page.error;
  }
  for (const auto& [file, reason] : passed_over)
    line["passed_over"].push_back({{"file", file.string()}, {"reason", reason}});
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

// A new report appears whole, when the job has ended by itself. One that is resumed, or read from a pipe,
// grows by whole lines, so that it tells how far a run got that was stopped.
class ReportFile {
 public:
  ReportFile(std::string path, bool resumed, std::vector<PassedOver> passed_over)
      : path_(std::move(path)), passed_over_(std::move(passed_over)) {
    std::error_code absent;
    if (resumed && path_ != "-" && !std::filesystem::is_other(path_, absent)) return;
    whole_.emplace(path_);
  }

  void add(const ScannedPage& page) {
    names_failure_ = !page.error.empty();
    const std::string line = report_line(page, std::exchange(passed_over_, {}));
    if (!whole_) return append(line);
    whole_->write(line);
    whole_->flush();
  }

  /// Whether the last line is an error, which then is why a single output was given up.
  [[nodiscard]] bool names_failure() const { return names_failure_; }

  void commit() {
    if (whole_) whole_->commit();
  }

 private:
  void append(const std::string& line) const {
    const Stream stream(std::fopen(path_.c_str(), "ae"), std::fclose);
    if (!stream) throw_system_error(path_, "write");
    const std::uintmax_t before = std::filesystem::file_size(path_);
    std::setbuf(stream.get(), nullptr);
    if (std::fputs(line.c_str(), stream.get()) >= 0) return;
    const int cause = errno;
    std::filesystem::resize_file(path_, before);
    errno = cause;
    throw_system_error(path_, "write");
  }

  std::string path_;
  /// They go into the first line, since programs that read a report take each line for a page.
  std::vector<PassedOver> passed_over_;
  std::optional<OutputFile> whole_;
  bool names_failure_ = false;
};

JobReport scan_with_report(const Call& call, ScanFlags flags, const Context& context,
                           const JobControl& control) {
  const jobs::ScanPlan plan = jobs::plan_scan(call.inputs(), call.output, flags.options);
  jobs::check_report(plan, flags.report);
  // Made with the first line, since its folder may be the output's.
  std::optional<ReportFile> report;
  flags.options.on_page = [&](const ScannedPage& page) {
    if (!report) report.emplace(flags.report, flags.options.skip_existing, plan.passed_over);
    report->add(page);
  };
  JobReport outcome;
  try {
    outcome = jobs::run_scan(plan, flags.options, context, control);
  } catch (const Error&) {
    if (report && report->names_failure()) report->commit();
    throw;
  }
  if (report) report->commit();
  return outcome;
}

int run_scan(const Call& call, const ScanFlags& flags) {
  return run_job(call.common, "pages", [&](const Context& context, const JobControl& control) {
    if (!flags.report.empty()) return scan_with_report(call, flags, context, control);
    return scan(call.inputs(), call.output, flags.options, context, control);
  });
}

}  // namespace

void add_scan(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "scan", "Turn scans and photos into pages that OCR reads");
  const auto flags = std::make_shared<ScanFlags>();
  command->add_option("IN", call.words, "Images, or folders of them")->required();
  command->add_option("-o,--output", call.output, "One .tif or .pdf with all pages, or a folder: out/")
      ->required();
  add_flags(*command, jobs::scan_options(), flags->options);
  command->add_option("--report", flags->report, "Write a line of JSON for each page; - is standard output")
      ->type_name("FILE");
  add_limits(*command, call, {"pixels", "pages"});
  command->callback([&call, flags] { call.status = run_scan(call, *flags); });
}

}  // namespace pixkiln::cli
