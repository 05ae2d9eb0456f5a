#include "jobs/scan_plan.hpp"

#include <fmt/format.h>

#include <map>

#include "base/file_names.hpp"
#include "base/syntax.hpp"
#include "io/formats.hpp"
#include "io/pdf_decoder.hpp"
#include "jobs/scan_inputs.hpp"
#include "jobs/scan_text.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

// Where a batch writes, and in which format.
struct BatchFolder {
  fs::path path;
  std::string_view extension;
};

fs::path output_in(const BatchFolder& folder, const fs::path& file) {
  return folder.path / file.filename().replace_extension(folder.extension);
}

// Scanners often save a page both as an image and as a PDF, and the two would get one output.
void leave_out_pdf_twins(const BatchFolder& folder, const std::vector<fs::path>& named, ScanInputs& found) {
  std::map<fs::path, std::vector<fs::path>> sources_of_output;
  for (const fs::path& file : found.files) sources_of_output[output_in(folder, file)].push_back(file);
  std::erase_if(found.files, [&](const fs::path& file) {
    const fs::path output = output_in(folder, file);
    const std::vector<fs::path>& sources = sources_of_output[output];
    if (sources.size() == 1 || !io::is_pdf(file) || std::ranges::count(named, file) > 0) return false;
    const auto image = std::ranges::find_if_not(sources, io::is_pdf);
    // One that the output would replace stays an input, so that it is protected.
    if (image == sources.end() || FileIdentity(output) == FileIdentity(file)) return false;
    found.passed_over.push_back({file, "it would get the same output as " + image->string()});
    return true;
  });
}

std::vector<Document> one_document_each(const std::vector<fs::path>& files, const batch::Naming& output_of) {
  batch::check_outputs(files, output_of);
  std::vector<Document> documents;
  documents.reserve(files.size());
  for (const fs::path& file : files) documents.push_back({{file}, output_of(file)});
  return documents;
}

// The advice that a writer would give is about operations, which a scan does not take.
void check_format(const fs::path& output, const PageOptions& options) {
  const io::Format* format = io::format_of_extension(output);
  if (format == nullptr || !format->writes()) {
    throw ArgumentError(fmt::format("{}: the output ends in {}, or in / to be a folder", output.string(),
                                    io::extensions_where(&io::Format::writes)));
  }
  const Types held = format->capacity.types;
  const bool bits = !options.keep_grey && !page::keeps_colour(options);
  if (held.contains(Sample::u8) || (held.contains(Sample::bit) && bits)) return;
  const std::string_view shades = options.keep_grey ? "grey" : "colour";
  throw ArgumentError(fmt::format("{} cannot hold a {} page; write a .tif, .png or .pdf", output.string(),
                                  bits ? "1-bit" : shades));
}

void check_holds_text(const fs::path& output) {
  if (io::format_of_extension(output)->capacity.text) return;
  throw ArgumentError(fmt::format("{} cannot hold the text of {}; write a .pdf, or to a folder",
                                  output.string(), spell_option("ocr")));
}

// `format` may be null, which check_format() then refuses.
PageOptions with_automatic_colour(PageOptions options, const io::Format* format) {
  const bool holds_colour = format != nullptr && format->capacity.types.contains(Sample::u8) &&
                            format->capacity.colours != io::Colours::grey;
  if (options.automatic.value_or(false) && !options.colour && holds_colour && !options.keep_grey &&
      options.threshold == Binarization::automatic)
    options.colour = true;
  return options;
}

// For a file that tells of the scan.
void check_account(const ScanPlan& plan, const fs::path& account, std::string_view role) {
  if (io::format_of_file(account) != nullptr)
    throw ArgumentError(
        fmt::format("{} would replace {}; give it a name of its own", role, account.string()));
  JobFiles files;
  if (!plan.review.empty()) files.protect(plan.review, "the review");
  for (const std::vector<Document>* documents : {&plan.documents, &plan.finished}) {
    for (const Document& document : *documents) {
      files.protect(document.output, "the result");
      for (const fs::path& input : document.inputs) files.protect(input);
    }
  }
  files.add_output(account, role);
}

}  // namespace

ScanPlan plan_scan(const std::vector<fs::path>& inputs, const fs::path& output, const ScanOptions& options) {
  page::check_options(options.page);
  if (inputs.empty()) throw ArgumentError("scan: there are no inputs");
  const bool reads_text = !options.ocr.empty();
  ScanInputs found = find_inputs(inputs, output);
  const bool batch = batch::is_batch(output);
  const BatchFolder folder{output, reads_text ? ".pdf" : ".tif"};
  const auto output_of = [&](const fs::path& file) { return output_in(folder, file); };
  if (batch && options.skip_existing) batch::leave_out_results(output_of, found);
  if (batch) leave_out_pdf_twins(folder, inputs, found);
  const std::vector<fs::path>& files = found.files;
  ScanPlan plan{.passed_over = std::move(found.passed_over), .batch = batch};
  std::vector<Document> documents{{files, output}};
  if (batch) documents = one_document_each(files, output_of);
  plan.page = with_automatic_colour(options.page, io::format_of_extension(documents[0].output));
  for (Document& document : documents)
    (options.skip_existing && batch::is_there(document.output) ? plan.finished : plan.documents)
        .push_back(std::move(document));

  for (const Document& document : plan.documents)
    plan.batch ? batch::check_names(document.inputs[0], document.output) : check_names(document);
  if (!batch) check_format(output, plan.page);
  if (!batch && reads_text) check_holds_text(output);
  if (reads_text) check_ocr(options.ocr);
  if (!options.review.empty()) {
    check_account(plan, options.review, "the review");
    check_review_name(options.review);
    plan.review = options.review;
  }
  if (batch) batch::make_folder(output);
  return plan;
}

void check_report(const ScanPlan& plan, const fs::path& report) {
  if (report != "-") check_account(plan, report, "the report");
}

}  // namespace pixkiln::jobs
