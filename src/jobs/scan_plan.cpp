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

// An output is never empty, though another program may have made an empty file of its name.
bool is_there(const fs::path& output) {
  std::error_code no_file;
  return fs::file_size(output, no_file) > 0 && !no_file;
}

fs::path output_in(const fs::path& folder, const fs::path& file) {
  return folder / file.filename().replace_extension(".tif");
}

// A batch that writes into the folder of its inputs finds its own results there when it is resumed.
void leave_out_results(const fs::path& folder, ScanInputs& found) {
  std::map<FileIdentity, fs::path> source_of_output;
  for (const fs::path& file : found.files) {
    if (const FileIdentity output(output_in(folder, file)); output != FileIdentity(file))
      source_of_output.emplace(output, file);
  }
  std::erase_if(found.files, [&](const fs::path& file) {
    const auto source = source_of_output.find(FileIdentity(file));
    if (source == source_of_output.end() || !is_there(file)) return false;
    found.passed_over.push_back({file, "it is taken for the result of " + source->second.string()});
    return true;
  });
}

std::vector<Document> one_document_each(const std::vector<fs::path>& files, const fs::path& folder) {
  std::map<FileIdentity, const fs::path*> inputs;
  for (const fs::path& file : files) inputs.emplace(FileIdentity(file), &file);
  std::map<FileIdentity, const fs::path*> source_of_output;
  std::vector<Document> documents;
  for (const fs::path& file : files) {
    const fs::path output = output_in(folder, file);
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

// A file that is there and cannot be read is one bad page, which a batch goes on without.
void check_batch_names(const Document& document) {
  if (std::error_code absent; !fs::exists(fs::symlink_status(document.inputs[0], absent)))
    check_readable(document.inputs[0]);
  check_replaceable(document.output);
}

// The advice that a writer would give is about operations, which a scan does not take.
void check_format(const fs::path& output, const PageOptions& options) {
  const io::Format* format = io::format_of_extension(output);
  if (format == nullptr || !format->writes()) {
    throw ArgumentError(fmt::format("{}: the output ends in {}, or in / to be a folder", output.string(),
                                    io::extensions_where(&io::Format::writes)));
  }
  const Types held = format->capacity.types;
  if (held.contains(Sample::u8) || (held.contains(Sample::bit) && !options.keep_grey)) return;
  throw ArgumentError(fmt::format("{} cannot hold a {} page; write a .tif, .png or .pdf", output.string(),
                                  options.keep_grey ? "grey" : "1-bit"));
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
  ScanInputs found = find_inputs(inputs, output);
  const bool batch = is_folder(output) || output.native().ends_with('/');
  if (batch && options.skip_existing) leave_out_results(output, found);
  const std::vector<fs::path>& files = found.files;
  ScanPlan plan{.passed_over = std::move(found.passed_over), .batch = batch};
  std::vector<Document> documents{{files, output}};
  if (batch) documents = one_document_each(files, output);
  for (Document& document : documents)
    (options.skip_existing && is_there(document.output) ? plan.finished : plan.documents)
        .push_back(std::move(document));

  for (const Document& document : plan.documents)
    plan.batch ? check_batch_names(document) : check_names(document);
  plan.batch ? make_folder(output) : check_format(output, options.page);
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
