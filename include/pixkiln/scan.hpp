// Scans and photos of pages, made ready for OCR.
#pragma once

#include "pixkiln/jobs.hpp"
#include "pixkiln/page.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct ScannedPage {
  std::filesystem::path file;
  /// Within the file, from 1.
  int page = 1;
  PageFacts facts{};
  /// Why the page was given up, or empty.
  std::string error{};
};

struct ScanOptions {
  PageOptions page{};
  /// Leaves an output that is there already, and does not read its inputs.
  bool skip_existing = false;
  /// Called for each page in order, from any of the job's threads.
  std::function<void(const ScannedPage&)> on_page{};
};

/// clean_page() of every page. An input is a file, or a folder of them. The output is one file with all
/// pages in order or, if it is a folder or ends in a slash, a TIFF in it for each input file.
/// All names are checked before any work. An output that is one of several inputs is an ArgumentError, unless
/// it looks like an earlier result. That, and whatever else a folder holds, gets a notice and is in the
/// report.
JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options = {}, const Context& context = Context::standard(),
               const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
