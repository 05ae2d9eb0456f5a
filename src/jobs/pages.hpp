// The pipeline of `run` and `scan`: pages are decoded, processed and compressed on all cores, and written
// in order. Only a few are in memory at a time.
#pragma once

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
  std::function<CleanPage(const Image&)> process;
  /// Told of each page in order, also of one that failed. May be empty.
  std::function<void(const ScannedPage&)> done{};
  OnBadFile on_bad_file = OnBadFile::stop;
  /// `process` gives each page the resolution that the user asked for, plausible or not.
  bool sets_resolution = false;
};

JobReport process_pages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                        const JobControl& control);

}  // namespace pixkiln::jobs
