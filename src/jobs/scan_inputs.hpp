#pragma once

#include "pixkiln/jobs.hpp"

namespace pixkiln::jobs {

struct ScanInputs {
  /// In the order of their pages.
  std::vector<std::filesystem::path> files;
  std::vector<PassedOver> passed_over;
};

/// Puts each folder's images in its place, and leaves out an earlier result that `output` will replace.
/// Throws FileError for a folder without images.
ScanInputs find_inputs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

}  // namespace pixkiln::jobs
