// Which of a scan's inputs go to which output.
#pragma once

#include "jobs/pages.hpp"

namespace pixkiln::jobs {

struct ScanPlan {
  /// Those that are still to be made.
  std::vector<Document> documents{};
  /// Those that `skip_existing` leaves as they are.
  std::vector<Document> finished{};
  std::vector<PassedOver> passed_over{};
  /// Whether the output is a folder, with a file for each input.
  bool batch = false;
  /// The caller's, with the colour that `automatic` means for this output.
  PageOptions page{};
  /// Empty for none.
  std::filesystem::path review{};
};

/// Lists folders, and makes the output's. Refuses wrong options, inputs that are not there, and whatever
/// would lose a file.
ScanPlan plan_scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                   const ScanOptions& options);

/// Throws if a report of this name would replace an image, a protected file, or one of the scan's own.
void check_report(const ScanPlan& plan, const std::filesystem::path& report);

/// For the user.
std::string notice_of(const PassedOver& entry);

/// The rest of scan().
JobReport run_scan(const ScanPlan& plan, const ScanOptions& options, const Context& context,
                   const JobControl& control);

}  // namespace pixkiln::jobs
