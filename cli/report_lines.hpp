// A job's --report: a line of JSON for each page or clip.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/files.hpp"
#include "pixkiln/jobs.hpp"

namespace pixkiln::cli {

/// A new report appears whole, when the job has ended by itself. One that is resumed, or read from a pipe,
/// grows by whole lines, so that it tells how far a run got that was stopped.
class ReportLines {
 public:
  ReportLines(std::string path, bool resumed, std::vector<PassedOver> passed_over);

  /// A line with the key "error" is that of a failure.
  void add(nlohmann::ordered_json line);

  /// Runs the job that adds the lines. If it throws, the report is kept only if its last line says why.
  JobReport during(const std::function<JobReport()>& job);

 private:
  void append(const std::string& line) const;

  std::string path_;
  bool grows_;
  /// They go into the first line, since programs that read a report take each line for a page or clip.
  std::vector<PassedOver> passed_over_;
  /// Made with the first line.
  std::optional<OutputFile> whole_;
  bool names_failure_ = false;
};

}  // namespace pixkiln::cli
