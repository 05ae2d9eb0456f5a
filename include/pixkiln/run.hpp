#pragma once

#include "pixkiln/files.hpp"
#include "pixkiln/jobs.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct RunOptions {
  WriteOptions file{};
  /// Leaves Exif and XMP out of the result.
  bool strip = false;
};

/// run(), with options. The input may be a pipe. "-" is standard input or output.
JobReport run_with(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
                   const std::filesystem::path& output, const RunOptions& options,
                   const Context& context = Context::standard(), const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
