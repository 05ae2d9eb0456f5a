#include "jobs/scan_plan.hpp"

#include <fmt/format.h>

#include <map>

#include "base/file_names.hpp"
#include "io/formats.hpp"
#include "jobs/scan_inputs.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

std::vector<Document> one_document_each(const std::vector<fs::path>& files, const fs::path& folder) {
  std::map<FileIdentity, const fs::path*> inputs;
  for (const fs::path& file : files) inputs.emplace(FileIdentity(file), &file);
  std::map<FileIdentity, const fs::path*> source_of_output;
  std::vector<Document> documents;
  for (const fs::path& file : files) {
    const fs::path output = folder / file.filename().replace_extension(".tif");
    const FileIdentity identity(output);
    if (const auto input = inputs.find(identity); input != inputs.end()) {
      throw ArgumentError(fmt::format("{} would be replaced by the result of {}; choose another folder",
                                      input->second->string(), file.string()));
    }
    if (const auto [earlier, fresh] = source_of_output.emplace(identity, &file); !fresh) {
      throw ArgumentError(fmt::format("{} and {} would both become {}; rename one", earlier->second->string(),
                                      file.string(), output.string()));
    }
    documents.push_back({{file}, output});
  }
  return documents;
}

bool is_finished(const Document& document) {
  // An output is never empty, though another program may have made an empty file of its name.
  std::error_code no_file;
  return fs::file_size(document.output, no_file) > 0 && !no_file;
}

// A file that is there and cannot be read is one bad page, which a batch goes on without.
void check_batch_names(const Document& document) {
  if (std::error_code absent; !fs::exists(fs::symlink_status(document.inputs[0], absent)))
    check_readable(document.inputs[0]);
  check_replaceable(document.output);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(fmt::format("{}: cannot make the folder: {}", folder.string(), error.message()));
}

}  // namespace

ScanPlan plan_scan(const std::vector<fs::path>& inputs, const fs::path& output, const ScanOptions& options) {
  page::check_options(options.page);
  if (inputs.empty()) throw ArgumentError("scan: there are no inputs");
  auto [files, passed_over] = find_inputs(inputs, output);
  ScanPlan plan{.passed_over = std::move(passed_over),
                .batch = is_folder(output) || output.native().ends_with('/')};
  for (Document& document :
       plan.batch ? one_document_each(files, output) : std::vector<Document>{{files, output}})
    (options.skip_existing && is_finished(document) ? plan.finished : plan.documents)
        .push_back(std::move(document));

  for (const Document& document : plan.documents)
    plan.batch ? check_batch_names(document) : check_names(document);
  if (plan.batch) make_folder(output);
  return plan;
}

void check_report(const ScanPlan& plan, const fs::path& report) {
  if (report == "-") return;
  if (io::format_of_file(report) != nullptr)
    throw ArgumentError(
        fmt::format("the report would replace {}; give it a name of its own", report.string()));
  JobFiles files;
  for (const std::vector<Document>* documents : {&plan.documents, &plan.finished}) {
    for (const Document& document : *documents) {
      files.protect(document.output, "the result");
      for (const fs::path& input : document.inputs) files.protect(input);
    }
  }
  files.add_output(report, "the report");
}

}  // namespace pixkiln::jobs
