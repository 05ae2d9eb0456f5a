// Scans and photos of pages, made ready for OCR.
#pragma once

#include <optional>

#include "pixkiln/jobs.hpp"

namespace pixkiln {

struct ScanOptions {
  /// Replaces the input's resolution.
  std::optional<double> dpi{};
};

/// Pages to black and white with otsu(), after over_white() and eight_bit(). An input is a file, or a
/// folder of them. The output is one file with all pages in order or, if it is a folder or ends in a
/// slash, a TIFF in it for each input file.
JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options = {}, const Context& context = Context::standard(),
               const JobControl& control = {});

}  // namespace pixkiln
