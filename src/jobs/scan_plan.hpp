// Which of a scan's inputs go to which output.
#pragma once

#include "jobs/pages.hpp"

namespace pixkiln::jobs {

/// Whether the output is a folder, with a file for each input.
bool is_batch(const std::filesystem::path& output);

/// Lists folders, makes the output's, and refuses wrong options and whatever would lose a file.
std::vector<Document> plan_scan(const std::vector<std::filesystem::path>& inputs,
                                const std::filesystem::path& output, const ScanOptions& options);

}  // namespace pixkiln::jobs
