#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "commands.hpp"
#include "io/formats.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/scan.hpp"

namespace pixkiln::cli {
namespace {

struct ScanFlags {
  ScanOptions options;
  std::string threshold = "auto";
  std::string report;
};

std::string report_line(const ScannedPage& page) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
  nlohmann::ordered_json line{{"file", page.file.string()}, {"page", page.page}};
  if (page.error.empty()) {
    const auto& [resolution, assumed, skew] = page.facts;
    for (const char* key : {"resolution", "resolution_assumed", "skew", "confidence"}) line[key] = nullptr;
    if (resolution) line["resolution"] = rounded(resolution->x);
    line["resolution_assumed"] = assumed;
    if (skew) line["confidence"] = rounded(skew->confidence);
    if (skew && skew->degrees) line["skew"] = rounded(*skew->degrees);
  } else {
    line["error"] = page.error;
  }
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

// Line by line, so that it tells how far a run got that failed or was stopped. It is made with the first
// line, so a wrong call leaves an earlier one alone.
class ReportFile {
 public:
  ReportFile(std::string path, bool append) : path_(std::move(path)), append_(append) {}

  void add(const ScannedPage& page) {
    if (!stream_)
      stream_ = path_ == "-" ? Stream(stdout, std::fflush)
                             : Stream(std::fopen(path_.c_str(), append_ ? "a" : "w"), std::fclose);
    if (!stream_ || std::fputs(report_line(page).c_str(), stream_.get()) < 0 ||
        std::fflush(stream_.get()) != 0)
      throw_system_error(path_, "write");
  }

 private:
  std::string path_;
  bool append_;
  Stream stream_{nullptr, std::fclose};
};

int run_scan(const Call& call, ScanFlags flags) {
  flags.options.page.threshold = parse_binarization(flags.threshold);
  ReportFile report(flags.report, flags.options.skip_existing);
  if (!flags.report.empty()) {
    if (flags.report == call.output || io::is_image_file(flags.report))
      throw ArgumentError(
          fmt::format("the report would replace {}; give it a name of its own", flags.report));
    flags.options.on_page = [&](const ScannedPage& page) { report.add(page); };
  }
  return run_job(call.common, "pages", [&](const Context& context, const JobControl& control) {
    return scan(call.inputs(), call.output, flags.options, context, control);
  });
}

}  // namespace

void add_scan(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "scan", "Turn scans and photos into pages that OCR reads");
  const auto flags = std::make_shared<ScanFlags>();
  PageOptions& page = flags->options.page;
  command->add_option("IN", call.words, "Images, or folders of them")->required();
  command->add_option("-o,--output", call.output, "One .tif or .pdf with all pages, or a folder: out/")
      ->required();
  command
      ->add_option("--threshold", flags->threshold,
                   "auto cleans the page; otsu and sauvola give Tesseract's bits")
      ->capture_default_str();
  command->add_flag_callback(
      "--no-deskew", [&page] { page.deskew = false; }, "Keep each page's tilt");
  command
      ->add_flag_callback(
          "--deskew", [&page] { page.deskew = true; }, "Straighten pages for otsu and sauvola too")
      ->excludes("--no-deskew");
  command->add_flag("--remove-lines", page.remove_lines, "Take out the rules of tables and forms");
  command->add_flag("--keep-grey", page.keep_grey,
                    "Write the flattened, straightened page without thresholding");
  command->add_option("--dpi", page.dpi, "The resolution to use instead of the input's");
  command->add_option("--report", flags->report, "Write a line of JSON for each page; - is standard output")
      ->type_name("FILE");
  command->add_flag("--skip-existing", flags->options.skip_existing,
                    "Leave outputs that are there already, to resume a batch");
  command->callback([&call, flags] { call.status = run_scan(call, *flags); });
}

}  // namespace pixkiln::cli
