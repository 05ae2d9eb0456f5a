// The pipeline of `run` and `scan`: pages are decoded, processed and compressed on all cores, and written
// in order. Only a few are in memory at a time.
#pragma once

#include "pixkiln/jobs.hpp"

namespace pixkiln::jobs {

/// The files whose pages make one output.
struct Document {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
};

enum class OnBadFile { stop, skip_document };

JobReport process_pages(const std::vector<Document>& documents, const ImageFunction& process,
                        OnBadFile on_bad_file, const Context& context, const JobControl& control);

}  // namespace pixkiln::jobs
