// The pipeline of `run` and `scan`: pages are decoded, processed and compressed on all cores, and written
// in order. Only a few are in memory at a time.
#pragma once

#include "io/ocr_module.hpp"
#include "jobs/review.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/scan.hpp"

namespace pixkiln::jobs {

/// The files whose pages make one output.
struct Document {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
};

/// Throws FileError for an input that is not there or an output that is protected, and ArgumentError if the
/// output is one of several inputs.
void check_names(const Document& document);

enum class OnBadFile { stop, skip_document };

struct PageWork {
  /// Gives one result, or two for a spread.
  std::function<std::vector<page::RenderedPage>(const Image&)> process;
  /// Told of each result in order, and of a page that failed. May be empty.
  std::function<void(const ScannedPage&)> done{};
  OnBadFile on_bad_file = OnBadFile::stop;
  /// `process` gives each page the resolution that the user asked for, plausible or not.
  bool sets_resolution = false;
  /// Also drops a PDF's page on which nothing is painted, which `process` never sees.
  bool drops_blank = false;
  /// Reads each page's text, for outputs that hold it. May be null.
  std::shared_ptr<io::TextReader> ocr{};
  /// Gets the same pages as `done`. May be null.
  std::unique_ptr<Review> review{};
  WriteOptions file{};
  /// Only for a job that opens no input twice.
  bool reads_pipes = false;
};

JobReport process_pages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                        const JobControl& control);

}  // namespace pixkiln::jobs
