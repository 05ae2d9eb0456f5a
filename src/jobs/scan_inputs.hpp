#pragma once

#include "jobs/batch_files.hpp"

namespace pixkiln::jobs {

using ScanInputs = batch::Inputs;

/// Puts each folder's images in its place, and leaves out an earlier result that `output` will replace.
/// Throws FileError for a folder without images.
ScanInputs find_inputs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

}  // namespace pixkiln::jobs
